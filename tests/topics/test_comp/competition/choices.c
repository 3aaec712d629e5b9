/* A switch that falls through, one with no default, and ?: alone and nested. */
extern int __VERIFIER_nondet_int(void);

int main(void) {
    int a = __VERIFIER_nondet_int();
    int b = __VERIFIER_nondet_int();
    int r = 0;
    switch (a) {
    case 1:
        r = 1;
    case 2:
        r += 2;
        break;
    case 3:
        r = 7;
        break;
    default:
        r = 9;
    }
    switch (b) {
    case 5:
        r++;
        break;
    case 6:
        r--;
        break;
    }
    r += a > b ? 1 : 2;
    r += a == 8 ? (b == 8 ? 1 : 2) : 3;
    return r;
}
