/* Runs that end by exit, by abort and in reach_error, and a branch that no run takes. */
extern void abort(void);
extern void exit(int);
extern int __VERIFIER_nondet_int(void);

void reach_error() { abort(); }

int main(void) {
    int x = __VERIFIER_nondet_int();
    if (x == 1) exit(3);
    if (x == 2) abort();
    if (x == 3) reach_error();
    if (x == 3) return 1;
    return 0;
}
