// A weighted mean that reads every frame. Summing differences from one of them, the anchor, keeps
// a still picture exact.

struct Params {
    int anchor;
    // The other frames are read four at a time, so that their fetches overlap.
    int groups;
};
#include "pass/history.glsl"

// How many are left after the groups.
layout(constant_id = 10) const int REST = 3;
// Lavapipe runs a loop's body once even if it has no turns.
layout(constant_id = 12) const bool HAS_GROUPS = true;
// Knowing this lets the anchor and the present frame's alpha share one fetch.
layout(constant_id = 11) const bool ANCHOR_IS_PRESENT = true;

// The weights of the other ages, youngest first.
layout(binding = 2) uniform Weights { vec4 weights[256]; };

vec4 other_frame(int index, ivec2 pixel) {
    return light(index + int(ANCHOR_IS_PRESENT || index >= params.anchor), pixel);
}

vec4 effect(ivec2 pixel) {
    vec4 anchor = light(ANCHOR_IS_PRESENT ? 0 : params.anchor, pixel), change = vec4(0.0);
    [[unroll]] for (int i = 0; i < REST; i++) {
        change += weights[params.groups][i] * (other_frame(4 * params.groups + i, pixel) - anchor);
    }
    if (HAS_GROUPS) {
        for (int group = 0; group < params.groups; group++) {
            [[unroll]] for (int i = 0; i < 4; i++) change += weights[group][i] * (other_frame(4 * group + i, pixel) - anchor);
        }
    }
    return light_to_target(anchor + change, pixel);
}
