/* An if with no else, an empty branch, a ladder, short-circuit conditions and a call. */
extern int __VERIFIER_nondet_int(void);

int sign(int x) {
    if (x < 0) return -1;
    else if (x > 0) return 1;
    return 0;
}

int main(void) {
    int a = __VERIFIER_nondet_int();
    int b = __VERIFIER_nondet_int();
    int r = 0;
    if (a > 10 && (b < -3 || b == 7)) r = 1;
    if (a == 4) {
    } else {
        r += 2;
    }
    if (!(sign(b) == 1)) r++;
    int both = a > 2 && b > 2;
    return r + both;
}
