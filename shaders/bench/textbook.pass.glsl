// The benchmark's baseline: an equal-weight mean that reads every frame, with nothing else to pay for.

struct Params { int unused; };
#include "pass/history.glsl"

layout(constant_id = 10) const int FRAMES = 4;
const int GROUP = FRAMES < 16 ? FRAMES : 16;

vec4 effect(ivec2 pixel) {
    vec4 sum = vec4(0.0);
    // The ring is exactly FRAMES long and full, so the order of its layers does not matter.
    for (int first = 0; first < FRAMES; first += GROUP) {
        [[unroll]] for (int i = 0; i < GROUP; i++) {
            vec4 v = texelFetch(ring, ivec3(pixel, first + i), 0);
            sum += TEXELS_ARE_LINEAR ? v : decode(CURVE, v);
        }
    }
    return linear_to_target(sum / float(FRAMES));
}
