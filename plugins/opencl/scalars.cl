/* Numbers and literals, read by one work-item each. The host defines LEAST_POWER. */

/* As in <jtape/tape.h>. */
#define TAG(n) ((ulong)(n) << 49)
#define STRING_RECORD_TAG TAG(2)
#define NULL_WORD TAG(3)
#define FALSE_WORD (NULL_WORD + 2)
#define TRUE_WORD (NULL_WORD + 3)
#define ZERO_WORD TAG(5)
#define INT64_TAG TAG(6)
#define UINT64_TAG TAG(7)
#define ARRAY_TAG TAG(12)
#define OBJECT_TAG TAG(14)
#define DOUBLE_BIAS TAG(16)
#define SMALL_INTEGER_LIMIT TAG(1)

/* A longer scalar is left to the host, so that no work-item holds up the chunk. */
#define LONGEST_SCALAR 64

#define UNDECIDED (~0UL)

/*
 * The bits of digits * 10^exponent, by the method of src/number/decimal.c and from its table.
 * UNDECIDED if they are not those of a normal double, or a tie is within the product's error.
 */
static ulong eisel_lemire(ulong digits, int exponent, global const ulong2 *powers)
{
    if (digits == 0)
        return 0;
    if (exponent < LEAST_POWER || exponent > 308)
        return UNDECIDED;
    const ulong2 power = powers[exponent - LEAST_POWER]; /* high, low */
    const int zeros = (int)clz(digits);
    digits <<= zeros;
    const ulong partial = digits * power.x, low = partial + mul_hi(digits, power.y);
    const ulong high = mul_hi(digits, power.x) + (low < partial);

    /* The product has 127 or 128 bits, and the first 53 are kept. 217706 / 2^16 is log2(10). */
    const int longer = (int)(high >> 63), dropped = 10 + longer;
    const int field = (exponent * 217706 >> 16) + 63 + longer - zeros + 1023;
    const ulong midpoint = 1UL << (dropped - 1), rest = high & (2 * midpoint - 1);
    const bool near_tie = (rest == midpoint && low == 0) || (rest == midpoint - 1 && low == ~0UL);
    if (field < 1 || field > 2045 || near_tie)
        return UNDECIDED;
    /* The hidden bit adds one to the field, and a carry from rounding may add another. */
    return ((ulong)(field - 1) << 52) + (high >> dropped) + (rest >= midpoint);
}

typedef struct {
    global const uchar *text;
    uint at;
    uint end;   /* of the chunk */
    uint limit; /* where it gives up */
    uint byte;  /* the one at `at` */
} cursor;

/* A space stands for the chunk's end, and at the limit comes a byte that fits nowhere. */
static void step_on(cursor *c)
{
    c->at++;
    c->byte = c->at >= c->end ? ' ' : c->at >= c->limit ? 0xFF : c->text[c->at];
}

static bool take(cursor *c, uint byte)
{
    const bool there = c->byte == byte;
    if (there)
        step_on(c);
    return there;
}

static bool at_digit(const cursor *c)
{
    return c->byte - '0' < 10;
}

/* The value is from digits * 10^exponent up to, if any were dropped, (digits + 1) * 10^exponent. */
typedef struct {
    ulong digits; /* the first 19 that are significant */
    int exponent;
    uint dropped, last_dropped;
    bool lost; /* one of those dropped was not 0 */
} decimal;

/* Returns how many there were. */
static int take_digits(cursor *c, decimal *d)
{
    const uint first = c->at;
    for (; at_digit(c); step_on(c)) {
        if (d->digits < 1000000000000000000UL) {
            d->digits = d->digits * 10 + (c->byte - '0');
        } else {
            d->exponent++;
            d->dropped++;
            d->last_dropped = c->byte - '0';
            d->lost |= c->byte != '0';
        }
    }
    return c->at - first;
}

/* From just after the 'e'. */
static bool take_exponent(cursor *c, decimal *d)
{
    const bool negative = take(c, '-');
    if (!negative)
        take(c, '+');
    const bool has_digits = at_digit(c);
    int value = 0;
    for (; at_digit(c); step_on(c))
        value = min(value * 10 + (int)(c->byte - '0'), 100000);
    d->exponent += negative ? -value : value;
    return has_digits;
}

/* As in src/number/misleading.h, for the bits of zero or of a normal double. */
static bool misleads(ulong bits, decimal d)
{
    const ulong significand = bits % (1UL << 52) + (1UL << 52);
    const int highest = (int)(bits >> 52) - 1023, zeros = (int)lowest_bit(significand);
    const int lowest = highest - 52 + zeros;
    const bool is_tie = highest < -126 ? lowest == -150 : zeros == 28 && highest <= 127;
    if (!is_tie && (lowest < 0 || highest > 52))
        return false;
    if (d.lost || abs(d.exponent) > 19)
        return true;
    ulong fives = 1;
    for (uint left = abs(d.exponent); left > 0; left--)
        fives *= 5;
    const ulong binary = significand >> zeros, digits = d.digits >> lowest_bit(d.digits);
    const ulong factor = d.exponent < 0 ? binary : digits,
                product = d.exponent < 0 ? digits : binary;
    return mul_hi(factor, fives) != 0 || factor * fives != product;
}

/* `word` is whole, or the tag for a record that holds `record`, or 0 if the host must decide. */
typedef struct {
    ulong word;
    ulong record;
} scalar;

static scalar integer_scalar(decimal d, bool negative)
{
    scalar s = {0, 0};
    const ulong largest_tenth = ULONG_MAX / 10 - (d.last_dropped > ULONG_MAX % 10);
    if (d.dropped > 1 || (d.dropped && d.digits > largest_tenth))
        return s;
    const ulong magnitude = d.dropped ? d.digits * 10 + d.last_dropped : d.digits;
    s.record = negative ? -magnitude : magnitude;
    if (magnitude < SMALL_INTEGER_LIMIT + negative)
        s.word = ZERO_WORD + s.record;
    else if (magnitude < (1UL << 63) + negative)
        s.word = INT64_TAG;
    else if (!negative)
        s.word = UINT64_TAG;
    return s;
}

static scalar read_number(cursor *c, global const ulong2 *powers)
{
    scalar s = {0, 0};
    decimal d = {0, 0, 0, 0, false};
    const bool negative = take(c, '-');
    if (!take(c, '0') && !take_digits(c, &d))
        return s;
    const uint integer_end = c->at;
    if (take(c, '.')) {
        const int count = take_digits(c, &d);
        if (count == 0)
            return s;
        d.exponent -= count;
    }
    if ((take(c, 'e') || take(c, 'E')) && !take_exponent(c, &d))
        return s;

    /* Only a double can be -0. */
    if (c->at == integer_end && (d.digits || !negative))
        return integer_scalar(d, negative);
    const ulong bits = eisel_lemire(d.digits, d.exponent, powers);
    if (bits != UNDECIDED && !misleads(bits, d) &&
        (!d.lost || bits == eisel_lemire(d.digits + 1, d.exponent, powers)))
        s.word = bits * 2 + negative + DOUBLE_BIAS;
    return s;
}

/* What is no JSON at all goes to the host too, which knows the flags. */
static scalar read_scalar(global const uchar *text, uint at, uint end, global const ulong2 *powers)
{
    cursor c = {text, at, end, at + LONGEST_SCALAR, text[at]};
    scalar s = {0, 0};
    if (take(&c, 't'))
        s.word = take(&c, 'r') && take(&c, 'u') && take(&c, 'e') ? TRUE_WORD : 0;
    else if (take(&c, 'f'))
        s.word = take(&c, 'a') && take(&c, 'l') && take(&c, 's') && take(&c, 'e') ? FALSE_WORD : 0;
    else if (take(&c, 'n'))
        s.word = take(&c, 'u') && take(&c, 'l') && take(&c, 'l') ? NULL_WORD : 0;
    else
        s = read_number(&c, powers);
    if (c.byte > ' ' && c.byte != ',' && (c.byte & 0xDF) != ']')
        s.word = 0;
    return s;
}
