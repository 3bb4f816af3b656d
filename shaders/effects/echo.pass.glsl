#include "effects/transform.glsl"

struct Params {
    Transform transform;
    int count;
    int spacing;
    float decay;
    float gray;
    int tint_count;
    // 1 over the sum of the weights.
    float mean_scale;
};
#include "pass/history.glsl"
#include "effects/bilinear.glsl"

const uint MEAN = 0, ADD = 1, LIGHTEN = 2, DARKEN = 3, BEHIND = 4;
const uint STILL = 0, SHIFTED = 1, RESAMPLED = 2;

layout(constant_id = 10) const uint OPERATOR = MEAN;
layout(constant_id = 11) const uint MOVEMENT = STILL;
layout(constant_id = 12) const bool RECOLOURS = false;
// Ghosts read together, so that their fetches overlap.
layout(constant_id = 13) const int GROUP = 4;

// In the same light as the frames.
layout(binding = 2) uniform Tints { vec4 tints[1024]; };

DEFINE_BILINEAR(light_between, light, frames.size)

vec4 ghost(int j, ivec2 pixel) {
    int age = j * params.spacing;
    vec4 v;
    if (MOVEMENT == STILL) {
        v = light(age, pixel);
    } else {
        vec2 at = before_moving(params.transform, float(j), pixel, frames.size);
        // A sampler filters texels as it finds them, which is right only if they are light already.
        bool by_sampler = MOVEMENT == RESAMPLED && TEXELS_ARE_LINEAR && !FLOAT_FRAMES && ALPHA != STRAIGHT;
        v = by_sampler ? textureLod(ring, vec3((at + 0.5) / vec2(frames.size), layer_of(age)), 0.0) : light_between(age, at);
        if (ALPHA == OPAQUE) v.a = 1.0;
    }
    if (!RECOLOURS) return v;
    float luminance = dot(v.rgb, vec3(0.2126, 0.7152, 0.0722));
    return vec4(mix(v.rgb, vec3(luminance), params.gray) * tints[(j - 1) % params.tint_count].rgb, v.a);
}

vec4 join(vec4 result, vec4 ghost, float weight) {
    switch (OPERATOR) {
        case LIGHTEN: return max(result, weight * ghost);
        // Not mix(), which may round a dark ghost away when its weight is 1.
        case DARKEN: return min(result, (1.0 - weight) + weight * ghost);
        case BEHIND: return result + (1.0 - result.a) * weight * ghost;
        default: return result + weight * ghost;
    }
}

vec4 effect(ivec2 pixel) {
    vec4 result = light(0, pixel);
    float weight = 1.0;
    for (int first = 1; first <= params.count; first += GROUP) {
        [[unroll]] for (int i = 0; i < GROUP; i++) {
            weight *= params.decay;
            vec4 joined = join(result, ghost(min(first + i, params.count), pixel), weight);
            result = first + i <= params.count ? joined : result;
        }
    }
    if (OPERATOR == MEAN) result *= params.mean_scale;
    if (OPERATOR == ADD) result = min(result, 1.0);
    return light_to_target(result, pixel);
}
