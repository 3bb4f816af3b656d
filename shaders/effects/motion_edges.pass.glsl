struct Params {
    vec3 color;
    float strength;
    int delay;
    float threshold;
};
#include "pass/history.glsl"

bool changed(ivec2 pixel) {
    vec3 change = abs(encoded(0, pixel).rgb - encoded(params.delay, pixel).rgb);
    return max(change.r, max(change.g, change.b)) > params.threshold;
}

vec4 effect(ivec2 pixel) {
    vec4 present = encoded(0, pixel);
    // A neighbour outside the frame clamps to the pixel itself, which has changed.
    bool edge = changed(pixel) && !all(bvec4(changed(inside(pixel + ivec2(-1, 0))), changed(inside(pixel + ivec2(1, 0))),
                                             changed(inside(pixel + ivec2(0, -1))), changed(inside(pixel + ivec2(0, 1)))));
    return encoded_to_target(vec4(mix(present.rgb, params.color, edge ? params.strength : 0.0), present.a));
}
