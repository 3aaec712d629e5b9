/* No constructors, two kinds of thing behind `void *`, a way to exit, and a static variable in a function. */
#include <stdlib.h>

struct Label { int number; };
struct Link { struct Link *next; };
struct Box { void *content; int serial; };

void label_set(struct Label *label, int number) { if (number < 0) exit(1); label->number = number; }
void box_put(struct Box *box, void *content) { static int serial; box->content = content; box->serial = ++serial; }
int box_serial(struct Box *box) { return box->serial; }
int box_number(struct Box *box) { return ((struct Label *)box->content)->number; }
int box_is_last(struct Box *box) { return ((struct Link *)box->content)->next == NULL; }
void link_to(struct Link *link, struct Link *next) { link->next = next; }
