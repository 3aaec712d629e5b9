/* Jumps out of each kind of loop, from a switch too, with and without braces. */
extern int __VERIFIER_nondet_int(void);

int main(void) {
    int x = __VERIFIER_nondet_int();
    int r = 0;
    if (x < 0 || x > 7) return 0;
    for (int i = 0;;
         r += ++i) {
        switch (i) {
        case 0:
        case 1: r += 2; break;
        case 2: if (x == 4) continue;
        }
        if (i >= x) break;
    }
    do if (x == 2) continue; else if (x == 3) break; else r += 3;
    while (--x > 4);
    for (int i = 0; i < x; i++)
        while (r % 4) if (r++ % 5 == 0) break;
    return r;
}
