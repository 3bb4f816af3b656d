#include "effects/transform.glsl"

struct Params {
    Transform transform;
    float persistence;
    // 1 - persistence, without the rounding of subtracting it here.
    float renewal;
};
#include "pass/history.glsl"
#include "effects/bilinear.glsl"
#include "effects/feedback.glsl"

layout(constant_id = 11) const bool LIGHTEN = false;
layout(constant_id = 12) const bool MOVES = false;

vec4 trail_at(int unused, ivec2 pixel) {
    return recall(pixel);
}
DEFINE_BILINEAR(trail_between, trail_at, frames.size)

vec4 effect(ivec2 pixel) {
    vec4 present = light(0, pixel);
    if (FIRST_FRAME) return remember(present, pixel);

    vec2 source = before_moving(params.transform, true, one_more(NO_STEPS, params.transform), pixel, frames.size);
    vec4 trail = MOVES ? trail_between(0, source) : recall(pixel);
    if (LIGHTEN) return remember(max(present, params.persistence * trail), pixel);
    // Stepping from the nearer end keeps a still picture, and both ends of the range, exact.
    return remember(params.persistence < 0.5 ? present + params.persistence * (trail - present)
                                             : trail + params.renewal * (present - trail), pixel);
}
