/* Each kind of loop, with break and continue. */
extern int __VERIFIER_nondet_int(void);

int main(void) {
    int n = __VERIFIER_nondet_int();
    int sum = 0;
    if (n < 0 || n > 5) return 0;
    for (int i = 0; i < n; i++) {
        int v = __VERIFIER_nondet_int();
        if (v == 3) continue;
        if (v == 9) break;
        sum++;
    }
    while (sum > 2) {
        sum--;
    }
    do {
        n--;
    } while (n > 1);
    return sum;
}
