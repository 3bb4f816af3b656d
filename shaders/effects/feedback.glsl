// A pass's own last result, as premultiplied light in 32-bit floats. Narrower feedback stops
// fading short of the background.
#extension GL_EXT_samplerless_texture_functions : require

layout(constant_id = 10) const bool FIRST_FRAME = false;

// One layer a channel, so that opaque frames need only three.
layout(binding = 2) uniform texture2DArray previous_result;
layout(binding = 3, r32f) uniform restrict writeonly image2DArray next_result;

vec4 recall(ivec2 pixel) {
    vec4 result = vec4(1.0);
    [[unroll]] for (int c = 0; c < (ALPHA == OPAQUE ? 3 : 4); c++) result[c] = texelFetch(previous_result, ivec3(pixel, c), 0).r;
    return result;
}

vec4 remember(vec4 result, ivec2 pixel) {
    [[unroll]] for (int c = 0; c < (ALPHA == OPAQUE ? 3 : 4); c++) imageStore(next_result, ivec3(pixel, c), vec4(result[c]));
    return light_to_target(result, pixel);
}
