#include "effects/transform.glsl"

struct Params {
    Transform transform;
    vec2 pixel_size;
    int count;
    int spacing;
    float gray;
    // 1 over the sum of the weights.
    float mean_scale;
};
#include "pass/history.glsl"
#include "effects/bilinear.glsl"

const uint MEAN = 0, ADD = 1, LIGHTEN = 2, DARKEN = 3, BEHIND = 4;
const uint STILL = 0, SHIFTED = 1, TURNED = 2, TWISTED = 3, TWISTED_IN_PLACE = 4;

layout(constant_id = 10) const uint OPERATOR = MEAN;
layout(constant_id = 11) const uint MOVEMENT = STILL;
layout(constant_id = 12) const bool GRAYS = false;
// The first ghosts, from none to four, are unrolled. Any others are read four at a time.
layout(constant_id = 13) const int REST = 0;
layout(constant_id = 14) const bool HAS_GROUPS = true;
layout(constant_id = 15) const bool SAMPLER_FILTERS = false;

// Each ghost's weight in alpha, and that times its tint in the colour.
layout(binding = 2) uniform Ghosts { vec4 ghosts[1024]; };
// The ring through its sRGB view. That is slower to read, so the present frame is not read here.
layout(binding = 3) uniform sampler2DArray ring_as_light;

DEFINE_BILINEAR(light_between, light, frames.size)

vec4 moved(int age, Steps steps, ivec2 pixel) {
    if (MOVEMENT == STILL) return light(age, pixel);
    Transform transform = params.transform;
    // The ghosts then share one radius.
    if (MOVEMENT == TWISTED_IN_PLACE) transform.shift = vec2(0.0);
    vec2 at = before_moving(transform, MOVEMENT >= TWISTED, steps, pixel, frames.size);
    if (!SAMPLER_FILTERS) return light_between(age, at);
    vec4 v = textureLod(ring_as_light, vec3((at + 0.5) * params.pixel_size, layer_of(age)), 0.0);
    return vec4(v.rgb, ALPHA == OPAQUE ? 1.0 : v.a);
}

void join(inout vec4 result, inout Steps steps, int j, ivec2 pixel) {
    steps = one_more(steps, params.transform);
    vec4 ghost = moved(j * params.spacing, steps, pixel);
    if (GRAYS) ghost.rgb = mix(ghost.rgb, vec3(dot(ghost.rgb, vec3(0.2126, 0.7152, 0.0722))), params.gray);
    ghost *= ghosts[j];
    switch (OPERATOR) {
        case LIGHTEN: result = max(result, ghost); break;
        // Not mix(), which may round a dark ghost away when its weight is 1.
        case DARKEN: result = min(result, (1.0 - ghosts[j].a) + ghost); break;
        case BEHIND: result += (1.0 - result.a) * ghost; break;
        default: result += ghost;
    }
}

vec4 effect(ivec2 pixel) {
    vec4 result = light(0, pixel);
    Steps steps = NO_STEPS;
    [[unroll]] for (int j = 1; j <= REST; j++) join(result, steps, j, pixel);
    if (HAS_GROUPS) {
        for (int first = REST + 1; first <= params.count; first += 4) {
            [[unroll]] for (int i = 0; i < 4; i++) join(result, steps, first + i, pixel);
        }
    }
    if (OPERATOR == MEAN) result *= params.mean_scale;
    if (OPERATOR == ADD) result = min(result, 1.0);
    return light_to_target(result, pixel);
}
