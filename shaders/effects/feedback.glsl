// A pass's own last result, as premultiplied light in 32-bit floats. Narrower feedback stops
// fading short of the background.
#extension GL_EXT_samplerless_texture_functions : require

layout(constant_id = 10) const bool FIRST_FRAME = false;

layout(binding = 2) uniform texture2D previous_result;
layout(binding = 3, rgba32f) uniform restrict writeonly image2D next_result;

vec4 remember(vec4 result, ivec2 pixel) {
    imageStore(next_result, pixel, result);
    return light_to_target(result, pixel);
}
