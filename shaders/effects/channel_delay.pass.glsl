struct Params {
    ivec3 delays;
    int smoothing_distance;
    vec3 gains;
    float smoothing;
    float threshold;
    float input_mix;
    float intensity;
    float exponent;
};
#include "pass/history.glsl"

const uint REPLACE = 0, ADD = 1, MULTIPLY = 2, SCREEN = 3, DIFFERENCE = 4, OVERLAY = 5, LIGHTEN = 6, DARKEN = 7;

layout(constant_id = 10) const bool GRAY = false;
layout(constant_id = 11) const bool MOTION = false;
layout(constant_id = 12) const bool SMOOTHS = false;
layout(constant_id = 13) const uint BLEND = REPLACE;
layout(constant_id = 14) const bool FADES = false;

const vec3 LUMA = vec3(0.299, 0.587, 0.114);

// Subtracting before taking luma gives exactly 0 where nothing moved, which `fade` would amplify.
vec3 colour(vec3 rgb) {
    return GRAY ? vec3(dot(rgb, LUMA)) : rgb;
}

vec3 channels(ivec2 pixel) {
    vec3 p = encoded(params.delays.r, pixel).rgb;
    vec3 q = encoded(params.delays.g, pixel).rgb;
    vec3 u = encoded(params.delays.b, pixel).rgb;
    if (!MOTION) return vec3(colour(p).r, colour(q).g, colour(u).b);
    return abs(vec3(colour(p - q).r, colour(q - u).g, colour(encoded(0, pixel).rgb - u).b));
}

vec3 blend(vec3 c, vec3 m) {
    switch (BLEND) {
        case ADD: return min(c + m, 1.0);
        case MULTIPLY: return c * m;
        case SCREEN: return c + m - c * m;
        case DIFFERENCE: return abs(c - m);
        case OVERLAY: return mix(1.0 - 2.0 * (1.0 - c) * (1.0 - m), 2.0 * c * m, lessThanEqual(c, vec3(0.5)));
        case LIGHTEN: return max(c, m);
        case DARKEN: return min(c, m);
        default: return m;
    }
}

vec4 effect(ivec2 pixel) {
    vec4 present = encoded(0, pixel);
    vec3 m = channels(pixel);
    if (SMOOTHS) {
        ivec2 d = ivec2(params.smoothing_distance, 0);
        vec3 around = channels(inside(pixel - d)) + channels(inside(pixel + d))
                    + channels(inside(pixel - d.yx)) + channels(inside(pixel + d.yx));
        m = mix(m, around * 0.25, params.smoothing);
    }
    m = clamp(mix(m, 1.0 - m, lessThan(params.gains, vec3(0.0))) * abs(params.gains), 0.0, 1.0);
    m = max(m - params.threshold, 0.0) / (1.0 - params.threshold);
    vec3 result = mix(params.input_mix * present.rgb, blend(present.rgb, m), params.intensity);
    if (FADES) result = pow(max(result, NEARLY_ZERO), vec3(params.exponent));
    return encoded_to_target(vec4(result, present.a));
}
