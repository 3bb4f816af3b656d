// Rings of the past spread from the centre. p0 adds to their speed.
//   afterimage play -e shader:file=examples/shaders/ripple.glsl,frames=24,p0=2

vec4 effect(ivec2 pixel) {
    vec2 size = vec2(frame_size());
    float radius = distance(vec2(pixel), size / 2.0) / size.y;
    float age = 11.5 + 11.5 * sin(30.0 * radius - (3.0 + param(0)) * time());
    return mix(history(int(age), pixel), history(int(age) + 1, pixel), fract(age));
}
