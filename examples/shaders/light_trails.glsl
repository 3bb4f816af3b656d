// Bright things leave trails that drift upward and cool to red.
//   afterimage play scene:arena -e shader:file=examples/shaders/light_trails.glsl

vec4 effect(ivec2 pixel) {
    vec4 ember = previous(pixel + ivec2(0, 2)) * vec4(0.96, 0.88, 0.75, 0.96);
    return max(history(0, pixel), ember);
}
