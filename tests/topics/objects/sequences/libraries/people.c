/* Strings, floats, structs by value, a callback, and a global that counts. */
#include <stdio.h>
#include <string.h>

struct Point { float x; double y; };
struct Person { char name[8]; unsigned long id; struct Point at; int (*rule)(int); char grade; };
static unsigned long next_id;

static int twice(int n) { return 2 * n; }
static int negated(int n) { return -n; }
struct Point point(float x, double y) { struct Point p = {x / 3, y}; return p; }
void person_init(struct Person *p, const char *name, int (*rule)(int)) {
    memset(p, 0, sizeof *p);
    strncpy(p->name, name, 7);
    p->id = --next_id;
    p->rule = rule ? rule : twice;
}
void person_flip(struct Person *p) { p->rule = negated; }
void person_move(struct Person *p, struct Point to) { p->at = to; }
void person_grade(struct Person *p, char grade) { p->grade = grade; }
void person_ask(struct Person *p) { scanf("%7s", p->name); }
void person_print(const struct Person *p, FILE *out) { fprintf(out, "%s\n", p->name); }
const char *person_name(const struct Person *p) { return p->name; }
unsigned long person_id(const struct Person *p) { return p->id; }
float person_x(const struct Person *p) { return p->at.x; }
char person_mark(const struct Person *p) { return p->grade; }
int person_apply(const struct Person *p, int n) { return p->rule(n); }
