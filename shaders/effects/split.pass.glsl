// Another picture left of a black line, and the present frame right of it.

struct Params { int line_start; int line_end; };
#include "pass/history.glsl"

layout(binding = 2) uniform sampler2D left;

vec4 effect(ivec2 pixel) {
    if (pixel.x < params.line_start) return texel_to_target(finite(texelFetch(left, pixel, 0)));
    return texel_to_target(pixel.x < params.line_end ? vec4(0.0, 0.0, 0.0, 1.0) : texel(0, pixel));
}
