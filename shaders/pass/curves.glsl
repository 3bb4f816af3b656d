// Transfer curves between linear light and encoded values, both from 0 to 1.
#ifndef CURVES_GLSL
#define CURVES_GLSL

const uint SRGB = 0, PQ = 1, HLG = 2, SRGB_TO_10_BITS = 3;

vec3 srgb_decode(vec3 e) {
    return mix(pow((e + 0.055) / 1.055, vec3(2.4)), e / 12.92, lessThanEqual(e, vec3(0.04045)));
}

vec3 srgb_encode(vec3 l) {
    return mix(1.055 * pow(l, vec3(1.0 / 2.4)) - 0.055, l * 12.92, lessThanEqual(l, vec3(0.0031308)));
}

// pow() costs more than reading the frame. These minimax polynomials are within a tenth of a
// 10-bit code.
vec3 srgb_decode_10(vec3 e) {
    vec3 d = clamp(e - 0.04045, 0.0, 1.0);
    return e * (1.0 / 12.92) + d * (0.00070864815 + d * (0.59633493 + d * (0.6208343 + d * (-0.29023368 + d * 0.086542921))));
}

vec3 srgb_encode_10(vec3 l) {
    vec3 q = sqrt(sqrt(l));
    vec3 curve = -0.06480075 + q * (0.19781191 + q * (1.1175516 + q * (-0.32903821 + q * 0.078475492)));
    return mix(curve, l * 12.92, lessThanEqual(l, vec3(0.0031308)));
}

const float PQ_M1 = 2610.0 / 16384.0, PQ_M2 = 2523.0 / 32.0;
const float PQ_C1 = 107.0 / 128.0, PQ_C2 = 2413.0 / 128.0, PQ_C3 = 2392.0 / 128.0;
// pow(0, y) is not 0 on every device.
const float NEARLY_ZERO = 1e-30;

vec3 pq_decode(vec3 e) {
    vec3 p = pow(max(e, NEARLY_ZERO), vec3(1.0 / PQ_M2));
    return pow(max((p - PQ_C1) / (PQ_C2 - PQ_C3 * p), 1e-5), vec3(1.0 / PQ_M1));
}

vec3 pq_encode(vec3 l) {
    vec3 p = pow(max(l, NEARLY_ZERO), vec3(PQ_M1));
    return pow((PQ_C1 + PQ_C2 * p) / (1.0 + PQ_C3 * p), vec3(PQ_M2));
}

const float HLG_A = 0.17883277, HLG_B = 0.28466892, HLG_C = 0.55991073;

vec3 hlg_decode(vec3 e) {
    return mix((exp((e - HLG_C) / HLG_A) + HLG_B) / 12.0, e * e / 3.0, lessThanEqual(e, vec3(0.5)));
}

vec3 hlg_encode(vec3 l) {
    return mix(HLG_A * log(max(12.0 * l - HLG_B, NEARLY_ZERO)) + HLG_C, sqrt(3.0 * l), lessThanEqual(l, vec3(1.0 / 12.0)));
}

vec4 decode(uint curve, vec4 e) {
    switch (curve) {
        case PQ: return vec4(pq_decode(e.rgb), e.a);
        case HLG: return vec4(hlg_decode(e.rgb), e.a);
        case SRGB_TO_10_BITS: return vec4(srgb_decode_10(e.rgb), e.a);
        default: return vec4(srgb_decode(e.rgb), e.a);
    }
}

vec4 encode(uint curve, vec4 l) {
    l = clamp(l, 0.0, 1.0);
    switch (curve) {
        case PQ: return vec4(pq_encode(l.rgb), l.a);
        case HLG: return vec4(hlg_encode(l.rgb), l.a);
        case SRGB_TO_10_BITS: return vec4(srgb_encode_10(l.rgb), l.a);
        default: return vec4(srgb_encode(l.rgb), l.a);
    }
}

#endif
