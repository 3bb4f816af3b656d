struct Params { int unused; };
#include "pass/history.glsl"

layout(constant_id = 10) const int FRAMES = 5;
const int KEPT = FRAMES / 2 + 2;

// Of any KEPT values, neither the least nor the greatest can be the median. So both are dropped and
// the next frame is taken in, until one value is left. Unrolled, it all stays in registers.
vec4 effect(ivec2 pixel) {
    vec3 kept[KEPT];
    [[unroll]] for (int age = 0; age < KEPT - 1; age++) kept[age] = encoded(age, pixel).rgb;

    [[unroll]] for (int least = 0; least < KEPT - 2; least++) {
        vec3 greatest = encoded(KEPT - 1 + least, pixel).rgb;
        [[unroll]] for (int i = 0; i < KEPT - 1; i++) {
            if (i < least) continue;
            vec3 lower = min(kept[i], greatest);
            greatest = max(kept[i], greatest);
            kept[i] = i == least ? lower : max(kept[least], lower);
            kept[least] = min(kept[least], lower);
        }
    }
    return encoded_to_target(vec4(kept[KEPT - 2], encoded(0, pixel).a));
}
