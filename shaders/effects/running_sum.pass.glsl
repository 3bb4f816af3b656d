// An equal-weight mean that reads two frames however long it is. Between frames the image holds the
// sum of all but the oldest. The sums are integers, so subtracting undoes adding exactly.

struct Params {
    int count;
    // What 1 counts as in the low words, or for 64-bit sums in the high ones.
    float unit;
};
#define ONCE_A_PIXEL
#include "pass/history.glsl"

// 1: three 21-bit sums. 2: four 32-bit sums. 4: four 64-bit sums.
layout(constant_id = 10) const int LAYERS = 1;
layout(constant_id = 11) const bool REBUILD = false;

layout(binding = 2, rg32ui) uniform restrict uimage2DArray sums;

const float WORD = 4294967296.0;

struct Sum { uvec4 low; uvec4 high; };

Sum term(int age, ivec2 pixel) {
    precise vec4 scaled = clamp(light(age, pixel), 0.0, 1.0) * params.unit;
    if (LAYERS < 4) return Sum(uvec4(roundEven(scaled)), uvec4(0));
    return Sum(uvec4(fract(scaled) * WORD), uvec4(scaled));
}

Sum plus(Sum a, Sum b) {
    uvec4 low = a.low + b.low;
    return Sum(low, a.high + b.high + uvec4(lessThan(low, a.low)));
}

Sum minus(Sum a, Sum b) {
    return Sum(a.low - b.low, a.high - b.high - uvec4(lessThan(a.low, b.low)));
}

Sum times(Sum a, uint factor) {
    uvec4 carry, low;
    umulExtended(a.low, uvec4(factor), carry, low);
    return Sum(low, a.high * factor + carry);
}

uvec2 words(ivec2 pixel, int layer) {
    return imageLoad(sums, ivec3(pixel, layer)).xy;
}

Sum load(ivec2 pixel) {
    uvec2 first = words(pixel, 0);
    if (LAYERS == 1) {
        uvec3 fields = uvec3(first.x, first.x >> 21 | first.y << 11, first.y >> 10) & 0x1fffffu;
        return Sum(uvec4(fields, 0), uvec4(0));
    }
    return Sum(uvec4(first, words(pixel, 1)), LAYERS == 4 ? uvec4(words(pixel, 2), words(pixel, 3)) : uvec4(0));
}

void store(ivec2 pixel, Sum sum) {
    uvec4 low = sum.low;
    if (LAYERS == 1) low.xy = uvec2(low.r | low.g << 21, low.g >> 11 | low.b << 10);
    imageStore(sums, ivec3(pixel, 0), low.xyxy);
    if (LAYERS >= 2) imageStore(sums, ivec3(pixel, 1), low.zwzw);
    if (LAYERS == 4) {
        imageStore(sums, ivec3(pixel, 2), sum.high.xyxy);
        imageStore(sums, ivec3(pixel, 3), sum.high.zwzw);
    }
}

// The sum of every age but 0, from the ring. The oldest frame stands in for those not held yet.
Sum rebuild(ivec2 pixel) {
    int last = params.count - 1, held = min(frames.oldest_age, last);
    Sum sum = times(term(last, pixel), uint(last - held));
    for (int age = 1; age <= held; age++) sum = plus(sum, term(age, pixel));
    return sum;
}

vec4 effect(ivec2 pixel) {
    Sum leaving = term(params.count - 1, pixel);
    Sum sum = plus(REBUILD ? rebuild(pixel) : load(pixel), term(0, pixel));
    store(pixel, minus(sum, leaving));
    vec4 total = LAYERS == 4 ? vec4(sum.high) + vec4(sum.low) / WORD : vec4(sum.low);
    return light_to_target(total / (params.unit * float(params.count)), pixel);
}
