// The mean of samples along the pixel's own velocity.

#include "effects/velocity_params.glsl"
#include "pass/history.glsl"
#include "effects/velocity.glsl"
#include "effects/velocity_line.glsl"

vec4 effect(ivec2 pixel) {
    vec4 stored = texel(0, pixel);
    vec2 own = limited(travel(pixel));
    if (is_still(own)) return texel_to_target(stored);

    float stride = 2.0 / float(params.samples), first = (0.5 + dither(pixel, own)) * stride - 1.0;
    vec4 sum = vec4(0.0);
    for (int i = 0; i < params.samples; i++) sum += light(0, on_line(pixel, own, first + float(i) * stride));
    return light_to_target(sum / float(params.samples), pixel);
}
