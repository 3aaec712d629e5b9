/* No main. A typedef, an initialiser, an out-parameter, and two destructors. */
#include <stdbool.h>
#include <stdlib.h>

typedef struct { int *data; int size; int capacity; } Stack;

void stack_open(Stack *s) { s->capacity = 2; s->size = 0; s->data = malloc(2 * sizeof(int)); }
Stack *stack_new(void) { Stack *s = malloc(sizeof *s); stack_open(s); return s; }
static void grow(Stack *s) { s->capacity *= 2; s->data = realloc(s->data, s->capacity * sizeof(int)); }
void stack_push(Stack *s, int value) { if (s->size == s->capacity) grow(s); s->data[s->size++] = value; }
bool stack_pop(Stack *s, int *out) { if (!s->size) return false; *out = s->data[--s->size]; return true; }
int stack_top(const Stack *s) { return s->data[s->size - 1]; }
void stack_close(Stack *s) { free(s->data); }
void stack_free(Stack *s) { free(s->data); free(s); }
