// The present frame, unchanged.

struct Params { int unused; };
#include "pass/history.glsl"

vec4 effect(ivec2 pixel) {
    return texel_to_target(texel(0, pixel));
}
