// What a pass is given. Declare `struct Params` (at most 96 bytes), include this, and define
// `vec4 effect(ivec2 pixel)`, whose result has gone through one of the three *_to_target functions.
// Bindings from 2 and specialization constants from 10 are the pass's own.

#include "pass/curves.glsl"
#include "pass/rounding.glsl"

const uint OPAQUE = 0, STRAIGHT = 1, PREMULTIPLIED = 2;
const uint UNORM_TARGET = 0, SRGB_TARGET = 1, FLOAT_TARGET = 2;

layout(constant_id = 0) const uint CURVE = SRGB;
layout(constant_id = 1) const uint ALPHA = OPAQUE;
layout(constant_id = 2) const bool LINEAR_LIGHT = true;
layout(constant_id = 3) const bool FLOAT_FRAMES = false;
// True of floats, and of 8-bit frames that are read through the sRGB view.
layout(constant_id = 4) const bool TEXELS_ARE_LINEAR = false;
layout(constant_id = 5) const uint TARGET = UNORM_TARGET;
layout(constant_id = 6) const float TARGET_MAX_CODE = 255.0;

struct Frames {
    ivec2 size;
    int newest_layer;
    int oldest_age;
    int layers;
    float time;
    ivec2 reserved;
};

layout(push_constant) uniform Push {
    Frames frames;
    Params params;
};

layout(binding = 1) uniform sampler2DArray ring;

#ifdef COMPUTE_STAGE
// A pass that defines PREPARES_TILE as true has its `void prepare_tile()` called by a whole workgroup
// first, to fill shared memory.
layout(local_size_x = 16, local_size_y = 8, local_size_x_id = 8, local_size_y_id = 9) in;
// An invocation that computes two rows before it stores either keeps more reads in flight. Below the
// frame it repeats its first pixel, unless the pass defines ONCE_A_PIXEL.
layout(constant_id = 7) const int ROWS = 1;
const int TILE_WIDTH = int(gl_WorkGroupSize.x), TILE_HEIGHT = int(gl_WorkGroupSize.y) * ROWS;

// Which of its rows an invocation is at.
int current_row = 0;

ivec2 tile_origin() {
    return ivec2(gl_WorkGroupID.xy) * ivec2(TILE_WIDTH, TILE_HEIGHT);
}

// An invocation's rows are a workgroup apart, so that each store still fills a block of pixels.
ivec2 place_in_tile() {
    return ivec2(gl_LocalInvocationID.x, gl_LocalInvocationID.y + current_row * gl_WorkGroupSize.y);
}
#endif

ivec2 inside(ivec2 pixel) {
    return clamp(pixel, ivec2(0), frames.size - 1);
}

// An age that the ring does not hold yet shows the oldest frame that it does.
int layer_of(int age) {
    int layer = frames.newest_layer - min(age, frames.oldest_age);
    return layer < 0 ? layer + frames.layers : layer;
}

// Tests the exponent's bits, because a compiler may assume that isnan() is false.
vec4 finite(vec4 v) {
    return mix(v, vec4(0.0), equal(floatBitsToUint(v) & 0x7f800000u, uvec4(0x7f800000u)));
}

vec4 texel(int age, ivec2 pixel) {
    vec4 v = texelFetch(ring, ivec3(pixel, layer_of(age)), 0);
    return FLOAT_FRAMES ? finite(v) : v;
}

// The values that an image editor shows.
vec4 encoded(int age, ivec2 pixel) {
    if (!TEXELS_ARE_LINEAR) return texel(age, pixel);
    vec4 e = encode(CURVE, texel(age, pixel));
    // A sampler's sRGB decoding is only good to a fraction of a code, which a gain would magnify.
    return FLOAT_FRAMES ? e : whole(e * 255.0) * (1.0 / 255.0);
}

// Light, with the frame's own kind of alpha.
vec4 unmultiplied_light(int age, ivec2 pixel) {
    if (!LINEAR_LIGHT) return encoded(age, pixel);
    return TEXELS_ARE_LINEAR ? texel(age, pixel) : decode(CURVE, texel(age, pixel));
}

// Premultiplied light: the values to average. Opaque frames have an alpha of 1.
vec4 light(int age, ivec2 pixel) {
    vec4 v = unmultiplied_light(age, pixel);
    if (ALPHA == OPAQUE) return vec4(v.rgb, 1.0);
    return ALPHA == STRAIGHT ? vec4(v.rgb * v.a, v.a) : v;
}

vec4 encoded_to_target(vec4 e) {
    e = clamp(e, 0.0, 1.0);
    if (TARGET == FLOAT_TARGET) return decode(CURVE, e);
    // Rounding here, not in the hardware, gives the same code in both stages and on every device.
    e = whole(e * TARGET_MAX_CODE) * (1.0 / TARGET_MAX_CODE);
    return TARGET == SRGB_TARGET ? decode(SRGB, e) : e;
}

vec4 linear_to_target(vec4 l) {
    return TARGET == FLOAT_TARGET ? l : encoded_to_target(encode(CURVE, l));
}

vec4 texel_to_target(vec4 v) {
    return TEXELS_ARE_LINEAR ? linear_to_target(v) : encoded_to_target(v);
}

vec4 light_to_target(vec4 v, ivec2 pixel) {
    if (ALPHA == OPAQUE) v.a = texel(0, pixel).a;
    // Where nothing shows, the present frame's colour stays, so that a still picture is unchanged.
    if (ALPHA == STRAIGHT) v.rgb = v.a * TARGET_MAX_CODE < 0.5 ? unmultiplied_light(0, pixel).rgb : v.rgb / v.a;
    return LINEAR_LIGHT ? linear_to_target(v) : encoded_to_target(v);
}
