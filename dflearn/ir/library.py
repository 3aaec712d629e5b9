"""The standard functions that programs may call: their types, and what they do to memory."""

from dataclasses import dataclass

from dflearn.ir.standard import STREAM
from dflearn.ir.types import CHAR, DOUBLE, FLOAT, INT, LONG, ULONG, VOID, Pointer, Signature, Type


@dataclass(frozen=True)
class Builtin:
    """`reads` and `writes` are the arguments whose pointees it uses and defines.

    `rest` says what it does through the pointers among its further arguments: "reads" or "writes".
    """

    signature: Signature
    reads: tuple[int, ...]
    writes: tuple[int, ...]
    rest: str


_TYPES: dict[str, Type] = {
    "void": VOID,
    "int": INT,
    "long": LONG,
    "size": ULONG,
    "float": FLOAT,
    "double": DOUBLE,
    "text": Pointer(CHAR),
    "texts": Pointer(Pointer(CHAR)),
    "memory": Pointer(VOID),
    "stream": STREAM,
}

ONE_ARGUMENT_MATH = (
    "sqrt cbrt fabs floor ceil round trunc exp exp2 log log2 log10 sin cos tan asin acos atan sinh cosh tanh "
    "lgamma tgamma"
).split()
TWO_ARGUMENT_MATH = "pow fmod atan2 hypot fmin fmax".split()
CHARACTER_CLASSES = "upper lower alpha digit xdigit space print graph blank cntrl punct alnum".split()

# Names, then the result and the parameters. A "<" marks what is read through, and a ">" what is written.
_TABLE = {
    "printf": "int text< ...<",
    "fprintf": "int stream text< ...<",
    "sprintf": "int text> text< ...<",
    "snprintf": "int text> size text< ...<",
    "scanf": "int text< ...>",
    "fscanf": "int stream text< ...>",
    "sscanf": "int text< text< ...>",
    "puts": "int text<",
    "fputs": "int text< stream",
    "putchar": "int int",
    "putc fputc ungetc": "int int stream",
    "getchar": "int",
    "getc fgetc fflush feof": "int stream",
    "gets": "text text>",
    "fgets": "text text> int stream",
    "malloc": "memory size",
    "calloc": "memory size size",
    "realloc": "memory memory< size",
    "free": "void memory",
    "strdup": "text text<",
    "atoi": "int text<",
    "atol atoll": "long text<",
    "atof": "double text<",
    "abs toupper tolower isascii " + " ".join(f"is{name}" for name in CHARACTER_CLASSES): "int int",
    "labs llabs": "long long",
    "exit": "void int",
    "abort": "void",
    "__assert_fail": "void text text int text",
    "assert": "void int",
    "strtol strtoll": "long text< texts> int",
    "strtod": "double text< texts>",
    "strtok": "text text<> text<",
    "strlen": "size text<",
    "strcpy": "text text> text<",
    "strncpy": "text text> text< size",
    "strcat": "text text<> text<",
    "strncat": "text text<> text< size",
    "strcmp strcasecmp": "int text< text<",
    "strncmp": "int text< text< size",
    "strchr strrchr": "text text< int",
    "strstr strpbrk": "text text< text<",
    "strspn strcspn": "size text< text<",
    "memcpy memmove": "memory memory> memory< size",
    "memset": "memory memory> int size",
    "memcmp": "int memory< memory< size",
    "memchr": "memory memory< int size",
    " ".join(ONE_ARGUMENT_MATH): "double double",
    " ".join(TWO_ARGUMENT_MATH): "double double double",
    " ".join(f"{name}f" for name in ONE_ARGUMENT_MATH): "float float",
    " ".join(f"{name}f" for name in TWO_ARGUMENT_MATH): "float float float",
    "output": "void ...<",
}


def _builtin(description: str) -> Builtin:
    result, *words = description.split()
    rest = {"...<": "reads", "...>": "writes"}.get(words[-1], "") if words else ""
    words = words[:-1] if rest else words
    return Builtin(
        Signature(_TYPES[result], tuple(_TYPES[word.rstrip("<>")] for word in words), bool(rest)),
        tuple(index for index, word in enumerate(words) if "<" in word),
        tuple(index for index, word in enumerate(words) if ">" in word),
        rest,
    )


FUNCTIONS = {name: _builtin(description) for names, description in _TABLE.items() for name in names.split()}

ALLOCATORS = frozenset({"malloc", "calloc", "realloc", "strdup"})
ENDS_THE_RUN = frozenset({"exit", "abort", "__assert_fail"})
READS_THE_TEST = frozenset({"input", "scanf", "fscanf", "getchar", "getc", "fgetc", "gets", "fgets"})

MISSING = frozenset(
    """
    fopen freopen fclose fread fwrite fseek ftell rewind fgetpos fsetpos ferror clearerr perror remove rename
    tmpfile tmpnam setbuf setvbuf vprintf vfprintf vsprintf vsnprintf vscanf vfscanf vsscanf getline getdelim
    fdopen fileno popen pclose dprintf asprintf scanf_s printf_s gets_s strcpy_s getch getche
    rand srand random srandom drand48 qsort bsearch system getenv setenv putenv atexit at_quick_exit quick_exit
    _Exit _exit strtoul strtoull strtof strtold div ldiv lldiv alloca aligned_alloc itoa
    mblen mbtowc wctomb mbstowcs wcstombs wcslen wcscpy wcscmp wprintf wscanf
    strtok_r strsep strerror strcoll strxfrm strndup strnlen strncasecmp strrev strlwr strupr stpcpy
    bzero bcopy bcmp mempcpy memccpy toascii
    frexp ldexp modf ilogb logb scalbn expm1 log1p asinh acosh atanh erf erfc rint lrint llrint nearbyint lround
    llround remainder remquo copysign nan nextafter fdim fma isnan isinf isfinite isnormal signbit fpclassify
    frexpf ldexpf modff lroundf rintf copysignf sqrtl powl fabsl floorl ceill expl logl sinl cosl
    cabs carg creal cimag conj csqrt cexp
    time clock difftime mktime asctime ctime gmtime localtime strftime sleep usleep gettimeofday
    setjmp longjmp signal raise setlocale localeconv va_start va_arg va_end va_copy offsetof static_assert
    fork execl execv execvp getpid lseek unlink pthread_create pthread_join thrd_create
    """.split()
)
