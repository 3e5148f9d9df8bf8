#include "src/frameworks/numpy/distributions.h"

#include <math.h>

typedef unsigned __int128 Wide;

// O'Neill's PCG XSL RR 128/64.
static uint64_t next_of_pcg(BitSource *source) {
    const Wide multiplier = (Wide)0x2360ED051FC65DA4 << 64 | 0x4385DF649FCCF645;
    Wide state = ((Wide)source->state[1] << 64 | source->state[0]) * multiplier +
                 ((Wide)source->increment[1] << 64 | source->increment[0]);
    source->state[0] = (uint64_t)state;
    source->state[1] = (uint64_t)(state >> 64);
    uint64_t folded = source->state[0] ^ source->state[1], turn = source->state[1] >> 58;
    return folded >> turn | folded << (-turn & 63);
}

static uint32_t next32(BitSource *source) {
    if (!source->is_pcg)
        return twister_next(&source->twister);
    source->has_spare = !source->has_spare;
    if (!source->has_spare)
        return (uint32_t)source->spare.half;
    uint64_t word = next_of_pcg(source);
    source->spare.half = word >> 32;
    return (uint32_t)word;
}

static uint64_t next64(BitSource *source) {
    if (source->is_pcg)
        return next_of_pcg(source);
    uint64_t high = next32(source);
    return high << 32 | next32(source);
}

static double unit(BitSource *source) {
    return source->is_pcg ? (double)(next64(source) >> 11) * 0x1p-53
                          : twister_unit(&source->twister);
}

static double unit32(BitSource *source) {
    return (next32(source) >> 8) * 0x1p-24;
}

static uint64_t next_bits(BitSource *source, int width, Leftover *leftover) {
    if (width >= 32)
        return width == 32 ? next32(source) : next64(source);
    if (leftover->bits == 0)
        *leftover = (Leftover){next32(source), 32};
    uint32_t bits = leftover->word & ((1U << width) - 1);
    *leftover = (Leftover){leftover->word >> width, leftover->bits - width};
    return bits;
}

uint64_t draw_up_to(BitSource *source, uint64_t top, int width, bool masks, Leftover *leftover) {
    if (top == 0)
        return 0;
    if (width == 64 && top <= UINT32_MAX)
        width = 32;
    const Wide span = (Wide)1 << width, count = (Wide)top + 1;
    for (;;) {
        uint64_t bits = next_bits(source, width, leftover);
        uint64_t masked = bits & UINT64_MAX >> __builtin_clzll(top);
        Wide product = bits * count, low = product & (span - 1);
        if (masks && masked <= top)
            return masked;
        if (!masks && (low >= count || low >= span % count))
            return (uint64_t)(product >> width);
    }
}

// Marsaglia and Tsang's ziggurat: layers of equal area under a density. Layer 0 is the base with
// its tail, and the others widen from the peak down.
enum { LAYERS = 256 };

typedef struct {
    double width[LAYERS], height[LAYERS];
    double inside[LAYERS]; // the share of a layer's width that lies wholly under the curve
} Ziggurat;

static const long double normal_tail = 3.6541528853610087963519472518L;
static const long double exponential_tail = 7.6971174701310497140446280481L;

static const Ziggurat *ziggurat(bool is_normal) {
    static Ziggurat both[2];
    Ziggurat *layers = &both[is_normal];
    if (layers->height[0] == 1)
        return layers;
    long double x = is_normal ? normal_tail : exponential_tail;
    long double y = expl(is_normal ? -x * x / 2 : -x);
    long double area = x * y + (is_normal ? sqrtl(acosl(0)) * erfcl(x / sqrtl(2)) : y);
    layers->width[0] = (double)(area / y);
    layers->height[0] = 1;
    layers->inside[0] = (double)(x * y / area);
    for (int i = LAYERS - 1; i > 0; i--) {
        layers->width[i] = (double)x;
        layers->height[i] = (double)y;
        y += area / x;
        long double above = i == 1 ? 0 : is_normal ? sqrtl(-2 * logl(y)) : -logl(y);
        layers->inside[i] = (double)(above / x);
        x = above;
    }
    return layers;
}

static double height_in(const Ziggurat *layers, size_t i, double share) {
    return (layers->height[i - 1] - layers->height[i]) * share + layers->height[i];
}

static double normal_by_layers(BitSource *source, bool is_single) {
    const Ziggurat *layers = ziggurat(true);
    double (*uniform)(BitSource *) = is_single ? unit32 : unit;
    for (;;) {
        uint64_t bits = is_single ? next32(source) : next64(source);
        size_t i = bits % LAYERS;
        double share =
            is_single ? (double)(bits >> 9) * 0x1p-23 : (double)(bits << 3 >> 12) * 0x1p-52;
        double x = share * (is_single ? (float)layers->width[i] : layers->width[i]);
        if (share < layers->inside[i] ||
            (i > 0 && height_in(layers, i, uniform(source)) < exp(-x * x / 2)))
            return bits >> 8 & 1 ? -x : x;
        while (i == 0) {
            double beyond = -log1p(-uniform(source)) / (double)normal_tail;
            if (-2 * log1p(-uniform(source)) > beyond * beyond)
                return ((double)normal_tail + beyond) * (bits >> 17 & 1 ? -1 : 1);
        }
    }
}

// The twister's are by Marsaglia's polar method.
static double standard_normal(BitSource *source) {
    if (source->is_pcg)
        return normal_by_layers(source, false);
    if (source->has_spare) {
        double spare = source->spare.normal;
        source->has_spare = false;
        source->spare.normal = 0;
        return spare;
    }
    for (;;) {
        double x = 2 * unit(source) - 1, y = 2 * unit(source) - 1, square = x * x + y * y;
        if (square < 1 && square > 0) {
            double scale = sqrt(-2 * log(square) / square);
            source->has_spare = true;
            source->spare.normal = scale * x;
            return scale * y;
        }
    }
}

static double standard_exponential(BitSource *source) {
    if (!source->is_pcg)
        return -log(1 - unit(source));
    const Ziggurat *layers = ziggurat(false);
    for (;;) {
        uint64_t bits = next64(source) >> 3;
        size_t i = bits % LAYERS;
        double share = (double)(bits >> 8) * 0x1p-53, x = share * layers->width[i];
        if (share < layers->inside[i] || (i > 0 && height_in(layers, i, unit(source)) < exp(-x)))
            return x;
        if (i == 0)
            return (double)exponential_tail - log1p(-unit(source));
    }
}

// Above a shape of 1, by Marsaglia and Tsang's squeeze.
static double standard_gamma(BitSource *source, double shape) {
    if (shape == 0 || shape == 1)
        return shape == 0 ? 0 : standard_exponential(source);
    while (shape < 1) {
        double u = unit(source), room = standard_exponential(source);
        double y = u <= 1 - shape ? 0 : -log((1 - u) / shape);
        double x = pow(u <= 1 - shape ? u : 1 - shape + shape * y, 1 / shape);
        if (x <= room + y)
            return x;
    }
    for (const double d = shape - 1.0 / 3, c = 1 / sqrt(9 * d);;) {
        double x = standard_normal(source), v = 1 + c * x;
        if (v <= 0)
            continue;
        v = v * v * v;
        double u = unit(source);
        if (u < 1 - 0.0331 * (x * x) * (x * x) || log(u) < x * x / 2 + d * (1 - v + log(v)))
            return d * v;
    }
}

// For small parameters, by Jöhnk's method, with logarithms where the powers vanish.
static double draw_beta(BitSource *source, double a, double b) {
    while (a <= 1 && b <= 1) {
        double u = unit(source), v = unit(source), x = pow(u, 1 / a), y = pow(v, 1 / b);
        if (x + y <= 1 && u + v > 0)
            return x > 0 && y > 0 ? x / (x + y) : 1 / (1 + exp(log(v) / b - log(u) / a));
    }
    double x = standard_gamma(source, a);
    return x / (x + standard_gamma(source, b));
}

// From a mean of 10, by Hörmann's transformed rejection.
static double draw_poisson(BitSource *source, double mean, double unused) {
    if (mean < 10) {
        double count = 0, product = mean == 0 ? 0 : unit(source);
        for (const double least = exp(-mean); product > least; count++)
            product *= unit(source);
        return count;
    }
    const double b = 0.931 + 2.53 * sqrt(mean), a = -0.059 + 0.02483 * b;
    for (;;) {
        double u = unit(source) - 0.5, v = unit(source), edge = 0.5 - fabs(u);
        double k = floor((2 * a / edge + b) * u + mean + 0.43);
        if (edge >= 0.07 && v <= 0.9277 - 3.6224 / (b - 2))
            return k;
        double height = log(v) + log(1.1239 + 1.1328 / (b - 3.4)) - log(a / (edge * edge) + b);
        if (k >= 0 && (edge >= 0.013 || v <= edge) &&
            height <= k * log(mean) - mean - lgamma(k + 1))
            return k;
    }
}

static double binomial_by_inversion(BitSource *source, double n, double p) {
    const double q = 1 - p, most = floor(fmin(n, n * p + 10 * sqrt(n * p * q + 1)));
    for (;;) {
        double u = unit(source), mass = exp(n * log1p(-p));
        for (int k = 0; k <= most; k++) {
            if (u <= mass)
                return k;
            u -= mass;
            mass = (n - k) * p * mass / ((k + 1) * q);
        }
    }
}

// Kachitvichyanukul and Schmeiser's hat: a triangle, two parallelograms and two exponential tails.
static double binomial_by_rejection(BitSource *source, double n, double p) {
    const double q = 1 - p, peak = n * p + p, mode = floor(peak), middle = mode + 0.5;
    const double half = floor(2.195 * sqrt(n * p * q) - 4.6 * q) + 0.5;
    const double left = middle - half, right = middle + half, c = 0.134 + 20.5 / (15.3 + mode);
    const double l = (peak - left) / (peak - left * p), r = (right - peak) / (right * q);
    const double left_rate = l * (1 + l / 2), right_rate = r * (1 + r / 2);
    const double body = half * (1 + 2 * c), with_left = body + c / left_rate;
    for (;;) {
        double u = unit(source) * (with_left + c / right_rate), v = unit(source), k;
        if (u <= half)
            return floor(middle - half * v + u);
        if (u <= body) {
            double x = left + (u - half) / c;
            v = v * c + 1 - fabs(middle - x) / half;
            k = floor(x);
        } else if (u <= with_left) {
            k = floor(left + log(v) / left_rate);
            v *= (u - body) * left_rate;
        } else {
            k = floor(right - log(v) / right_rate);
            v *= (u - with_left) * right_rate;
        }
        if (k < 0 || k > n)
            continue;
        long double ways =
            lgammal(mode + 1) + lgammal(n - mode + 1) - lgammal(k + 1) - lgammal(n - k + 1);
        if (log(v) <= ways + (k - mode) * log(p / q))
            return k;
    }
}

static double draw_binomial(BitSource *source, double n, double p) {
    if (source->is_pcg && (n == 0 || p == 0))
        return 0;
    double rarer = p <= 0.5 ? p : 1 - p;
    double k = (n * rarer <= 30 ? binomial_by_inversion : binomial_by_rejection)(source, n, rarer);
    return p <= 0.5 ? k : n - k;
}

static double draw_uniform(BitSource *source, double low, double high) {
    return low + (high - low) * unit(source);
}

static double draw_uniform32(BitSource *source, double low, double high) {
    return low + (high - low) * unit32(source);
}

static double draw_normal(BitSource *source, double mean, double scale) {
    return mean + scale * standard_normal(source);
}

static double draw_normal32(BitSource *source, double mean, double scale) {
    return mean + scale * normal_by_layers(source, true);
}

static double draw_gamma(BitSource *source, double shape, double scale) {
    return isfinite(shape) ? scale * standard_gamma(source, shape) : shape;
}

static bool has_finite_range(double low, double high) {
    return isfinite(high - low);
}

static bool has_scale(double unused, double scale) {
    return !(scale < 0);
}

static bool neither_is_negative(double a, double b) {
    return !(a < 0) && !(b < 0);
}

static bool both_are_positive(double a, double b) {
    return a > 0 && b > 0 && isfinite(a + b);
}

static bool is_count_and_chance(double n, double p) {
    return n >= 0 && n < 0x1p53 && p >= 0 && p <= 1;
}

const Distribution distributions[] = {
    {"uniform", draw_uniform, has_finite_range, "the range must be finite"},
    {"uniform32", draw_uniform32},
    {"normal", draw_normal, has_scale, "the scale must not be negative"},
    {"normal32", draw_normal32},
    {"gamma", draw_gamma, neither_is_negative, "no shape or scale may be negative"},
    {"beta", draw_beta, both_are_positive, "a and b must be positive"},
    {"poisson", draw_poisson, is_count_and_chance, "lam must be from 0 to 2**53"},
    {"binomial", draw_binomial, is_count_and_chance,
     "n must be from 0 to 2**53, and p from 0 to 1"},
    {0},
};
