// What the `shader` effect gives to a user's GLSL. It is compiled at run time, around that file.

// The user's shader has every name but ours to itself, so ours are moved out of its way.
#include "hide our names"

struct Params {
    vec4 values[2];
    int oldest;
};
#include "pass/history.glsl"
#ifdef FEEDS_BACK
#include "effects/feedback.glsl"
#endif

vec4 history(int age, ivec2 pixel) {
    return light(clamp(age, 0, params.oldest), inside(pixel));
}

#ifdef FEEDS_BACK
vec4 previous(ivec2 pixel) {
    return FIRST_FRAME ? history(0, pixel) : recall(inside(pixel));
}
#endif

ivec2 frame_size() {
    return frames.size;
}

float time() {
    return frames.time;
}

float param(int i) {
    i = clamp(i, 0, 7);
    return params.values[i / 4][i % 4];
}

vec4 afterimage_finish(vec4 result, ivec2 pixel) {
    result = finite(result);
    // What is fed back is what was output.
    if (!FLOAT_FRAMES) result = clamp(result, 0.0, 1.0);
    if (ALPHA == OPAQUE) result.a = 1.0;
#ifdef FEEDS_BACK
    return remember(result, pixel);
#else
    return light_to_target(result, pixel);
#endif
}

#include "free our names"

#define effect user_effect
#include "user"
#undef effect

vec4 effect(ivec2 pixel) {
    return afterimage_finish(user_effect(pixel), pixel);
}

// For the entry points, which come next.
#include "hide our names"
