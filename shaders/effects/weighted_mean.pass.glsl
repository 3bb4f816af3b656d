// A weighted mean that reads every frame.

struct Params {
    // The age with the largest weight. Summing differences from it keeps a still picture exact.
    int anchor;
    int others;
};
#include "pass/history.glsl"

// Frames read together, so that their fetches overlap.
layout(constant_id = 10) const int GROUP = 4;

// The weights of the other ages, youngest first, padded with zeros.
layout(binding = 2) uniform Weights { vec4 weights[256]; };

vec4 effect(ivec2 pixel) {
    vec4 anchor = light(params.anchor, pixel), change = vec4(0.0);
    for (int first = 0; first < params.others; first += 4) {
        vec4 weight = weights[first / 4];
        [[unroll]] for (int i = 0; i < GROUP; i++) {
            int other = min(first + i, params.others - 1);
            change += weight[i] * (light(other + int(other >= params.anchor), pixel) - anchor);
        }
    }
    return light_to_target(anchor + change, pixel);
}
