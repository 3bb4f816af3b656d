struct Params { int delay; float gain; };
#include "pass/history.glsl"

vec4 effect(ivec2 pixel) {
    vec4 present = encoded(0, pixel);
    vec3 change = present.rgb - encoded(params.delay, pixel).rgb;
    return encoded_to_target(vec4(0.5 + 0.5 * params.gain * change, present.a));
}
