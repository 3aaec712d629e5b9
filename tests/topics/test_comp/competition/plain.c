/* Only decisions that TestCov counts as dflearn does. */
extern int __VERIFIER_nondet_int(void);

int clamp(int x) {
    if (x < 0) return 0;
    return x > 4 ? 4 : x;
}

int main(void) {
    int n = clamp(__VERIFIER_nondet_int());
    int sum = 0;
    for (int i = 0; i < n; i++) {
        int v = __VERIFIER_nondet_int();
        if (v == 3 || (v > 10 && !(v > 20))) continue;
        sum++;
    }
    while (sum > 2) {
        sum--;
    }
    switch (sum) {
    case 0:
        n = 7;
        break;
    case 1:
        return 1;
    default:
        n = 9;
    }
    int both = n > 7 && sum > 1;
    if (both) {
    } else {
        n++;
    }
    return n;
}
