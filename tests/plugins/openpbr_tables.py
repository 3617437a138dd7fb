"""Prints openpbr_tables.txt, without sheaf. It needs numpy and mitsuba (3, scalar_rgb).

A row is: source | parameters | the direction of the light | that of the eye | red, green, blue | tolerance.
With an eye it holds f cos(eye), for power. With an eye of 0 0 0 it holds the power that is reflected.
"""

from collections.abc import Callable, Sequence
from typing import Any

import mitsuba as mi
import numpy as np

Array = Any
COLOUR = np.array([0.9, 0.5, 0.1])
PAINT = "'base_color': [0.9, 0.5, 0.1]"
NOWHERE = np.zeros(3)


def towards(cosine: Array, degrees: Array) -> Array:
    sine, turn = np.sqrt(1 - cosine * cosine), np.radians(degrees)
    return np.stack(
        np.broadcast_arrays(sine * np.cos(turn), sine * np.sin(turn), cosine), -1
    )


PAIRS = [(towards(0.9, 20), towards(0.85, 195)), (towards(0.5, 70), towards(0.8, 100))]
PAIRS += [(towards(0.25, 0), towards(0.3, 170))]


def row(
    source: str, keys: str, light: Array, eye: Array, value: Array, tolerance: float
) -> None:
    triples = (
        " ".join(f"{x:.6g}" for x in v) for v in (light, eye, np.broadcast_to(value, 3))
    )
    print(source, keys, *triples, tolerance, sep=" | ")


def from_mitsuba(
    keys: str, plugin: dict[str, Any], pairs: Sequence[tuple[Array, Array]]
) -> None:
    bsdf, place = mi.load_dict(plugin), mi.SurfaceInteraction3f()
    context = mi.BSDFContext(mi.TransportMode.Importance)
    for light, eye in pairs:
        place.wi = mi.Vector3f(light)
        if eye.any():
            value = bsdf.eval(context, place, mi.Vector3f(eye))
        else:  # the first lobe is the reflection
            drawn, weight = bsdf.sample(context, place, 0, mi.Point2f(0.5))
            value = weight * drawn.pdf
        row("mitsuba " + plugin["type"], keys, light, eye, np.array(value), 0.002)


def mitsuba_rows() -> None:
    """Its facets mask without correlation and bounce once, so rough lobes are narrow and steep."""
    paint = {"type": "rgb", "value": COLOUR.tolist()}
    from_mitsuba(
        PAINT + ", 'specular_weight': 0",
        {"type": "diffuse", "reflectance": paint},
        PAIRS[:1],
    )
    plastic = {
        "type": "plastic",
        "diffuse_reflectance": paint,
        "int_ior": 1.6,
        "ext_ior": 1.0,
    }
    from_mitsuba(
        PAINT + ", 'specular_roughness': 0, 'specular_ior': 1.6", plastic, PAIRS
    )
    from_mitsuba(
        PAINT + ", 'specular_weight': 0, 'coat_weight': 1",
        plastic | {"nonlinear": True},
        PAIRS,
    )
    along = 0.25**2 * (2 / 1.25) ** 0.5
    facets = {"distribution": "ggx", "alpha_u": along, "alpha_v": along / 2}
    rough = ", 'specular_roughness': 0.25, 'specular_roughness_anisotropy': 0.5"
    glints = [PAIRS[0], (towards(0.6, 100), towards(0.62, 281))]
    from_mitsuba(
        "'base_metalness': 1, 'base_color': 1" + rough,
        {"type": "roughconductor"} | facets,
        glints,
    )
    glass = {"int_ior": 1.5, "ext_ior": 1.0}
    through = [
        (towards(0.7, 30), towards(-0.87, 212)),
        (towards(-0.9, 80), towards(0.74, 259)),
    ]
    within = [(towards(-0.5, 10), towards(-0.53, 191))]
    frosted = {"type": "roughdielectric"} | glass | facets
    from_mitsuba("'transmission_weight': 1" + rough, frosted, glints + through + within)
    coat = "'base_weight': 0, 'specular_weight': 0, 'coat_weight': 1, 'coat_ior': 1.5"
    from_mitsuba(coat + rough.replace("specular", "coat"), frosted, glints)
    smooth = "'transmission_weight': 1, 'specular_roughness': 0"
    lights = [(towards(cosine, 0), NOWHERE) for cosine in (0.9, 0.2, -0.8)]
    from_mitsuba(smooth, {"type": "dielectric"} | glass, lights)
    from_mitsuba(
        smooth + ", 'geometry_thin_walled': true",
        {"type": "thindielectric"} | glass,
        lights,
    )


NODES, WEIGHTS = np.polynomial.legendre.leggauss(96)
COSINES, SHARES = (
    (NODES + 1) / 2,
    WEIGHTS * (NODES + 1) / 2,
)  # the shares sum cos / pi to 1
HEMISPHERE = towards(COSINES[:, None], np.arange(0.25, 180, 0.5))
Lobe = Callable[[Array, Array], Array]


def albedo(lobe: Lobe, light: Array) -> Array:
    return np.pi * SHARES @ lobe(towards(light[2], 0), HEMISPHERE).mean(1)


def mean_albedo(lobe: Lobe) -> Array:
    return SHARES @ np.array([albedo(lobe, towards(cosine, 0)) for cosine in COSINES])


def compensated(white: Lobe, colour: Array) -> Callable[[Array, Array], Array]:
    """The lobe of Kulla and Conty."""
    mean = mean_albedo(white)
    tint = colour**2 * mean / (1 - colour * (1 - mean))
    return (
        lambda i, o: tint
        * (1 - albedo(white, i))
        * (1 - albedo(white, o))
        / (np.pi * (1 - mean))
    )


def fresnel(cosine: Array, index: float) -> Array:
    g = np.sqrt(index**2 - 1 + cosine**2)
    skew = (cosine * (g + cosine) - 1) / (cosine * (g - cosine) + 1)
    return ((g - cosine) / (g + cosine)) ** 2 * (1 + skew**2) / 2


def ggx(alpha: float, reflectance: Callable[[Array], Array]) -> Lobe:
    def lobe(i: Array, o: Array) -> Array:
        half = (i + o) / np.linalg.norm(i + o, axis=-1, keepdims=True)
        facets = alpha**2 / (np.pi * (1 + (alpha**2 - 1) * half[..., 2] ** 2) ** 2)
        masking = (
            sum(np.sqrt(1 + alpha**2 * (1 / w[..., 2] ** 2 - 1)) for w in (i, o)) / 2
        )
        return (
            reflectance((half * i).sum(-1)) * facets / (4 * masking * i[2] * o[..., 2])
        )

    return lobe


def diffuse_rows() -> None:
    def fujii(i: Array, o: Array) -> Array:
        s = (i * o).sum(-1) - i[2] * o[..., 2]
        s = np.where(s > 0, s / np.maximum(i[2], o[..., 2]), s)
        return (1 + 0.8 * s) / (np.pi + (np.pi / 2 - 2 / 3) * 0.8)

    later = compensated(fujii, COLOUR)
    for i, o in PAIRS:
        keys = (
            PAINT
            + ", 'base_weight': 0.7, 'specular_weight': 0, 'base_diffuse_roughness': 0.8"
        )
        row(
            "quadrature",
            keys,
            i,
            o,
            0.7 * (COLOUR * fujii(i, o) + later(i, o)) * o[2],
            0.002,
        )
    keys = "'specular_weight': 0, 'subsurface_weight': 1, 'subsurface_scatter_anisotropy': 0.5"
    for eye, share in ((towards(0.6, 40), 0.25), (towards(-0.6, 40), 0.75)):
        value = 0.8 * share * 0.6 / np.pi
        row(
            "closed form",
            keys + ", 'geometry_thin_walled': true",
            PAIRS[0][0],
            eye,
            value,
            0.001,
        )


def glossy_rows() -> None:
    def metal(cosine: Array) -> Array:
        dip = (
            cosine
            * (1 - cosine) ** 6
            / (6**6 / 7**7)
            * (COLOUR + (1 - COLOUR) * (6 / 7) ** 5)
        )
        return 0.9 * (
            COLOUR
            + (1 - COLOUR) * (1 - cosine) ** 5
            - dip * (1 - np.array([1, 0.8, 0.6]))
        )

    later = compensated(ggx(0.49, np.ones_like), SHARES @ metal(COSINES[:, None]))
    keys = (
        ", 'base_metalness': 1, 'specular_color': [1, 0.8, 0.6], 'specular_weight': 0.9"
    )
    for i, o in PAIRS:
        value = (ggx(0.49, metal)(i, o) + later(i, o)) * o[2]
        row(
            "quadrature",
            PAINT + keys + ", 'specular_roughness': 0.7",
            i,
            o,
            value,
            0.002,
        )
    amplitude = 0.2 * 0.5**0.5
    gloss = ggx(0.16, lambda cosine: fresnel(cosine, (1 + amplitude) / (1 - amplitude)))
    passed = 1 - mean_albedo(gloss)
    keys = ", 'specular_weight': 0.5, 'specular_color': [1, 0.5, 0.2], 'specular_roughness': 0.4"
    for i, o in PAIRS:
        base = (
            COLOUR * (1 - albedo(gloss, i)) * (1 - albedo(gloss, o)) / (np.pi * passed)
        )
        row(
            "quadrature",
            PAINT + keys,
            i,
            o,
            (np.array([1, 0.5, 0.2]) * gloss(i, o) + base) * o[2],
            0.003,
        )


def coat_rows() -> None:
    passed = 1 - SHARES @ fresnel(COSINES, 1.6)
    keys = "'specular_weight': 0, 'coat_weight': 1, 'coat_darkening': 0, 'coat_color': [0.9, 0.5, 0.1]"
    for i, o in PAIRS:
        path = sum(0.5 / np.sqrt(1 - (1 - w[2] ** 2) / 1.6**2) for w in (i, o))
        through = (1 - fresnel(i[2], 1.6)) * (1 - fresnel(o[2], 1.6)) / passed
        row(
            "quadrature", keys, i, o, 0.8 * COLOUR**path * through * o[2] / np.pi, 0.002
        )
    roughened = ggx((0.3**4 + 2 * 0.2**4) ** 0.5, np.ones_like)
    keys = "'base_metalness': 1, 'base_color': 1, 'coat_weight': 1, 'coat_roughness': 0.2, 'coat_ior': 1"
    row("quadrature", keys, *PAIRS[0], roughened(*PAIRS[0]) * PAIRS[0][1][2], 0.002)


def film_rows() -> None:
    """Airy's formula at every nanometre, seen by the CIE 1931 observer."""
    waves = np.arange(380.0, 781)
    to_rgb = np.array(
        [[3.2406, -1.5372, -0.4986], [-0.9689, 1.8758, 0.0415], [0.0557, -0.204, 1.057]]
    )
    eye = np.array([mi.cie1931_xyz(float(wave)) for wave in waves]) @ to_rgb.T
    n = 0.8 * 0.4 / 1.6 + 0.2 * (1 + 0.6**0.5) / (
        1 - 0.6**0.5
    )  # Gulbrandsen's, for 0.6 with an edge of 0.8
    metal = n + 1j * ((0.6 * (n + 1) ** 2 - (n - 1) ** 2) / 0.4) ** 0.5
    bases = {
        "'base_weight': 0": 1.5,
        "'base_metalness': 1, 'base_color': 0.6, 'specular_color': 0.8": metal,
    }
    for base, index in bases.items():
        for cosine, thickness in ((1, 0.1), (0.7, 0.3), (0.3, 0.55)):
            indices = np.array([1, 2, index], complex)
            down = np.sqrt(indices**2 - 1 + cosine**2)
            phase = np.exp(4j * np.pi * down[1] * thickness * 1000 / waves)
            spectrum = 0
            for y in (down, down / indices**2):
                top, bottom = (y[:2] - y[1:]) / (y[:2] + y[1:])
                spectrum += (
                    abs((top + bottom * phase) / (1 + top * bottom * phase)) ** 2 / 2
                )
            keys = f"{base}, 'specular_roughness': 0, 'thin_film_weight': 1, 'thin_film_ior': 2"
            keys += f", 'thin_film_thickness': {thickness}"
            row(
                "spectrum",
                keys,
                towards(cosine, 0),
                NOWHERE,
                spectrum @ eye / eye.sum(0),
                0.01,
            )


def fuzz_albedo(roughness: float, light: Array, count: int = 1000000) -> float:
    """Plain walks through the slab, which meet its flakes by rejection."""
    random, scale = np.random.default_rng(1), np.array([1, 1, roughness**2])
    heading, depth, returned = np.tile(-light, (count, 1)), np.zeros(count), 0
    while len(depth):
        depth -= (
            heading[:, 2]
            * random.exponential(size=len(depth))
            / np.linalg.norm(heading * scale, axis=1)
        )
        returned += (depth < 0).sum()
        heading, depth = (x[(depth >= 0) & (depth <= 1)] for x in (heading, depth))
        waiting = np.arange(len(depth))
        while len(waiting):
            point, seen = (
                random.normal(size=(len(waiting), 3)),
                heading[waiting] * scale,
            )
            facing = (
                (point * seen).sum(1)
                / np.linalg.norm(point, axis=1)
                / np.linalg.norm(seen, axis=1)
            )
            met = random.random(len(waiting)) < abs(facing)
            flake, hit = point[met] * scale, waiting[met]
            heading[hit] -= (
                2
                * flake
                * ((flake * heading[hit]).sum(1) / (flake * flake).sum(1))[:, None]
            )
            waiting = waiting[~met]
    return float(returned / count)


def fuzz_rows() -> None:
    for roughness, cosine in ((1, 1), (0.5, 0.7), (0.5, 0.15), (0.2, 0.05)):
        keys = "'base_weight': 0, 'specular_weight': 0, 'fuzz_weight': 0.5, 'fuzz_color': [0.9, 0.5, 0.1]"
        light = towards(cosine, 0)
        value = 0.5 * COLOUR * fuzz_albedo(roughness, light)
        row(
            "walks",
            f"{keys}, 'fuzz_roughness': {roughness}",
            light,
            NOWHERE,
            value,
            0.01,
        )


if __name__ == "__main__":
    mi.set_variant("scalar_rgb")
    for rows in (
        mitsuba_rows,
        diffuse_rows,
        glossy_rows,
        coat_rows,
        film_rows,
        fuzz_rows,
    ):
        rows()
