#include "effects/transform.glsl"

struct Params { int oldest; };
#include "pass/history.glsl"
#include "effects/bilinear.glsl"

const uint ROWS_MAP = 0, COLUMNS_MAP = 1, RADIAL_MAP = 2, IMAGE_MAP = 3;

layout(constant_id = 10) const uint MAP = ROWS_MAP;

layout(binding = 2) uniform sampler2D image;

vec4 image_at(int unused, ivec2 pixel) {
    return texelFetch(image, pixel, 0);
}
DEFINE_BILINEAR(image_between, image_at, textureSize(image, 0))

// Frames back. Multiplying before dividing keeps whole ages whole.
float age_at(ivec2 pixel) {
    float oldest = float(params.oldest);
    vec2 along = vec2(pixel * params.oldest) / vec2(max(frames.size - 1, 1));
    switch (MAP) {
        case ROWS_MAP: return along.y;
        case COLUMNS_MAP: return along.x;
        case RADIAL_MAP: return oldest * radius(vec2(pixel) - vec2(frames.size - 1) * 0.5, frames.size);
        default: return oldest * image_between(0, (vec2(pixel) + 0.5) * vec2(textureSize(image, 0)) / vec2(frames.size) - 0.5).r;
    }
}

vec4 effect(ivec2 pixel) {
    float age = age_at(pixel);
    // Rounding must not leak a trace of the next frame into a whole age: an HDR curve would show it.
    if (abs(age - roundEven(age)) <= 4e-7 * age) age = roundEven(age);
    int newer = min(int(age), params.oldest), older = min(newer + 1, params.oldest);
    return light_to_target(mix(light(newer, pixel), light(older, pixel), fract(age)), pixel);
}
