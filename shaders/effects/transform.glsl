// Moves a picture about the frame's centre. Include this before declaring `Params`.

struct Transform {
    vec2 log2_scale;
    vec2 shift;
    float turns;
    float twist_turns;
};

// 0 at the frame's centre and 1 at its corner pixels.
float radius(vec2 from_centre, ivec2 size) {
    return length(from_centre) / max(length(vec2(size - 1) * 0.5), 0.5);
}

// Where `pixel` was before the picture moved by `steps` steps.
vec2 before_moving(Transform transform, float steps, ivec2 pixel, ivec2 size) {
    vec2 centre = vec2(size - 1) * 0.5;
    vec2 p = vec2(pixel) - centre - steps * transform.shift;
    float turns = steps * (transform.turns + transform.twist_turns * (1.0 - radius(p, size)));
    // sin and cos are only accurate near zero. With y pointing down, a positive turn is clockwise.
    float angle = 6.28318530718 * (turns - roundEven(turns));
    p = vec2(cos(angle) * p.x + sin(angle) * p.y, cos(angle) * p.y - sin(angle) * p.x);
    return centre + p * exp2(clamp(-steps * transform.log2_scale, -40.0, 40.0));
}
