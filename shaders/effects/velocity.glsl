// Depth and velocity, as the passes of velocity blur read them. `params` is a `Params`.
#extension GL_EXT_samplerless_texture_functions : require

layout(binding = 2) uniform texture2D velocities;
layout(binding = 3) uniform texture2D depths;

// Anything that moves less than this never leaves its own pixel.
const float STILL = 0.5;

// Where the surface at `pixel` is when the shutter closes, from where it is in this frame. When it
// opened, the surface was as far the other way.
vec2 travel(ivec2 pixel) {
    vec2 v = texelFetch(velocities, pixel, 0).xy * params.to_travel;
    // Tests the exponent's bits, because a compiler may assume that isnan() is false.
    return mix(v, vec2(0.0), equal(floatBitsToUint(v) & 0x7f800000u, uvec2(0x7f800000u)));
}

bool is_still(vec2 v) {
    return dot(v, v) < STILL * STILL;
}

vec2 limited(vec2 v) {
    return v * min(params.longest_travel * inversesqrt(max(dot(v, v), 1e-6)), 1.0);
}

// 1 at the near plane and 0 far away. Under perspective it goes as one over the distance.
float nearness(ivec2 pixel) {
    return abs(texelFetch(depths, pixel, 0).x - params.far_depth);
}
