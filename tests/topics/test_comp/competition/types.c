/* Each branch needs one exact value, at the edge of its type. One call's result is dropped. */
extern char __VERIFIER_nondet_char(void);
extern unsigned char __VERIFIER_nondet_uchar(void);
extern short __VERIFIER_nondet_short(void);
extern int __VERIFIER_nondet_int(void);
extern unsigned __VERIFIER_nondet_uint(void);
extern long __VERIFIER_nondet_long(void);
extern unsigned long __VERIFIER_nondet_ulong(void);
extern float __VERIFIER_nondet_float(void);
extern double __VERIFIER_nondet_double(void);
extern _Bool __VERIFIER_nondet_bool(void);

int main(void) {
    char c = __VERIFIER_nondet_char();
    unsigned char b = __VERIFIER_nondet_uchar();
    short s = __VERIFIER_nondet_short();
    __VERIFIER_nondet_int();
    unsigned u = __VERIFIER_nondet_uint();
    long l = __VERIFIER_nondet_long();
    unsigned long w = __VERIFIER_nondet_ulong();
    float f = __VERIFIER_nondet_float();
    double d = __VERIFIER_nondet_double();
    _Bool t = __VERIFIER_nondet_bool();
    int hits = 0;
    if (c == '<') hits++;
    if (b == 255) hits++;
    if (s == -32768) hits++;
    if (u == 4294967295u) hits++;
    if (l == -9223372036854775807 - 1) hits++;
    if (w == 18446744073709551615ul) hits++;
    if (f == 0.1f) hits++;
    if (d == -1e-300) hits++;
    if (t) hits++;
    return hits;
}
