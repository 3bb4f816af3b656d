// Frames that a GPU cannot compress, and in which every pixel changes.

struct Params { uint seed; };
#include "pass/history.glsl"

vec4 effect(ivec2 pixel) {
    uint bits = uint(pixel.y * frames.size.x + pixel.x) + params.seed * 0x9e3779b9u;
    bits = (bits ^ bits >> 16) * 0x85ebca6bu;
    bits = (bits ^ bits >> 13) * 0xc2b2ae35u;
    return encoded_to_target(unpackUnorm4x8(bits ^ bits >> 16));
}
