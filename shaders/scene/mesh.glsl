// Paints and lights an object.

const int BANDS = 0, SEGMENTS = 1, CHECKS = 2, TIP = 3, TEST_CARD = 4;

vec3 two_colors(float wave) {
    return mix(paint.colors[0], paint.colors[1], 0.5 - 0.5 * wave);
}

// Four colours round a checked disc, in a frame: every channel has edges in every direction.
vec3 test_card(vec2 at) {
    vec3 upper = mix(vec3(1.0, 0.47, 0.03), vec3(1.0, 0.10, 0.06), fill(at.x));
    vec3 lower = mix(vec3(0.01, 0.62, 0.38), vec3(0.03, 0.26, 1.0), fill(at.x));
    vec3 card = mix(mix(upper, lower, fill(at.y)), two_colors(1.0), fill(length(at) - 0.66));
    float checks = square_wave(at.x * paint.repeats + 0.25) * square_wave(at.y * paint.repeats + 0.25);
    card = mix(card, two_colors(checks), fill(length(at) - 0.58));
    return mix(two_colors(1.0), card, fill(max(abs(at.x), abs(at.y)) - 0.9));
}

vec3 albedo(vec3 local) {
    vec3 at = local * paint.repeats;
    if (paint.pattern == BANDS) return two_colors(square_wave(at.y * 0.75 + 0.1));
    if (paint.pattern == TIP) return two_colors(1.0 - 2.0 * fill(abs(at.y - 0.55) - 0.09));
    if (paint.pattern == CHECKS) return two_colors(square_wave(at.x) * square_wave(at.y) * square_wave(at.z));
    // The angle jumps at the back, so its width comes from the position instead.
    vec2 across = vec2(local.z, -local.x) / max(dot(local.xz, local.xz), 1e-6);
    float width = abs(dot(across, dFdx(local.xz))) + abs(dot(across, dFdy(local.xz)));
    float turns = paint.repeats / (2.0 * PI);
    return two_colors(square_wave(atan(local.z, local.x + 1e-9) * turns, width * turns));
}

vec3 lit(vec3 color) {
    vec3 n = normalize(point.normal), to_eye = normalize(scene.eye - point.world), to_sun = scene.sun[2].xyz;
    float sun = max(dot(n, to_sun), 0.0);
    float highlight = pow(max(dot(n, normalize(to_sun + to_eye)), 1e-3), 70.0);
    float grazing = 1.0 - clamp(dot(n, to_eye), 0.0, 1.0);
    float openness = scene.outdoors ? mix(0.45, 1.0, smoothstep(0.0, 0.7, point.world.y)) : 1.0;
    vec3 ambient = SKYLIGHT * (0.7 + 0.45 * n.y) * openness;
    float rim = 0.45 * grazing * grazing * grazing * openness;
    return color * (sun * SUNLIGHT + ambient) + 0.4 * highlight * SUNLIGHT + rim * HAZE;
}

vec3 mesh_light() {
    return paint.pattern == TEST_CARD ? test_card(point.local.xy) : lit(albedo(point.local));
}
