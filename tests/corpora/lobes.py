"""Surfaces that Mitsuba lacks, from the formulas of OpenPBR and of the manual, as plugins for it."""

import numpy as np
import openpbr_tables as spec
from harness import Array, Node
from inputs.native import rgb
from peers.to_mitsuba import colour, dr, mi

COSINES = np.linspace(0, 1, 65)


def albedos(lobe: spec.Lobe) -> tuple[Array, float]:
    """At COSINES, and their mean."""
    values = [spec.albedo(lobe, spec.towards(cosine, 0)) for cosine in spec.COSINES]
    return np.interp(COSINES, spec.COSINES, values), spec.SHARES @ values


def glossy(base: Array, alpha: float, index: float | None, darkens: bool) -> Node:
    """A metal if there is no index. Both kinds are GGX, plus a broad lobe of what GGX leaves."""
    if index:
        kept, mean = albedos(
            spec.ggx(alpha, lambda cosine: spec.fresnel(cosine, index))
        )
        returned = 1 - (1 - spec.SHARES @ spec.fresnel(spec.COSINES, index)) / index**2
        tint = base * ((1 - returned) / (1 - returned * base) if darkens else 1)
    else:
        kept, mean = albedos(spec.ggx(alpha, np.ones_like))
        average = base + (1 - base) / 21
        tint = average**2 * mean / (1 - average * (1 - mean))
    return Glossy(base, alpha, index, 1 - kept, tint / (np.pi * (1 - mean)))


class Surface(mi.BSDF):
    """One lobe, given by `value` (with its cosine), `density` and `draw`."""

    def __init__(self, flag):
        # In one compiled kernel, plugins in Python return garbage.
        dr.set_flag(dr.JitFlag.SymbolicLoops, False)
        dr.set_flag(dr.JitFlag.SymbolicCalls, False)
        super().__init__(mi.Properties())
        self.m_flags = flag | mi.BSDFFlags.FrontSide
        self.m_components = [self.m_flags]

    def eval(self, context, place, onward, active):
        above = (place.wi.z > 0) & (onward.z > 0)
        return dr.select(above, self.value(place, onward), 0)

    def pdf(self, context, place, onward, active):
        above = (place.wi.z > 0) & (onward.z > 0)
        return dr.select(above, self.density(place, onward), 0)

    def sample(self, context, place, choice, pair, active):
        drawn = dr.zeros(mi.BSDFSample3f)
        drawn.wo, drawn.eta = self.draw(place, choice, pair), 1
        drawn.sampled_type = mi.UInt32(self.m_flags)
        drawn.pdf = self.pdf(context, place, drawn.wo, active)
        weight = self.eval(context, place, drawn.wo, active) / drawn.pdf
        return drawn, dr.select(drawn.pdf > 0, weight, 0)

    def density(self, place, onward):
        return onward.z / np.pi

    def draw(self, place, choice, pair):
        return mi.warp.square_to_cosine_hemisphere(pair)


def schlick(base: Array, cosine):
    return mi.Color3f(base) + mi.Color3f(1 - base) * (1 - cosine) ** 5


class Glossy(Surface):
    def __init__(self, base, alpha, index, rest, tint):
        super().__init__(mi.BSDFFlags.GlossyReflection)
        self.base, self.alpha, self.index, self.tint = base, alpha, index, tint
        self.rest = mi.Float(rest)
        self.facets = mi.MicrofacetDistribution(mi.MicrofacetType.GGX, alpha)
        self.share = 0.25 if index else 1 - alpha / 2  # of the draws, for the facets

    def left(self, cosine):
        at = dr.clip(cosine, 0, 0.99999) * (len(COSINES) - 1)
        node = mi.UInt32(at)
        ends = (dr.gather(mi.Float, self.rest, node + step, at >= 0) for step in (0, 1))
        return dr.lerp(*ends, at - mi.Float(node))

    def value(self, place, onward):
        back, half = place.wi, dr.normalize(place.wi + onward)
        cosine = dr.dot(back, half)
        index = self.index
        reflected = (
            mi.fresnel(cosine, index)[0] if index else schlick(self.base, cosine)
        )
        slopes = (1 / dr.square(w.z) - 1 for w in (back, onward))
        masking = sum(dr.sqrt(1 + self.alpha**2 * slope) for slope in slopes) / 2
        broad = mi.Color3f(self.tint) * self.left(back.z) * self.left(onward.z)
        return (
            reflected * self.facets.eval(half) / (4 * masking * back.z)
            + broad * onward.z
        )

    def density(self, place, onward):
        half = dr.normalize(place.wi + onward)
        glints = self.facets.pdf(place.wi, half) / (4 * dr.dot(onward, half))
        return dr.lerp(super().density(place, onward), glints, self.share)

    def draw(self, place, choice, pair):
        glint = mi.reflect(place.wi, self.facets.sample(place.wi, pair)[0])
        return dr.select(choice < self.share, glint, super().draw(place, choice, pair))


class Mirror(Surface):
    def __init__(self, base):
        super().__init__(mi.BSDFFlags.DeltaReflection)
        self.base = base

    def value(self, place, onward):
        return mi.Color3f(0)

    def density(self, place, onward):
        return mi.Float(0)

    def sample(self, context, place, choice, pair, active):
        drawn = dr.zeros(mi.BSDFSample3f)
        drawn.wo, drawn.eta, drawn.pdf = mi.reflect(place.wi), 1, 1
        drawn.sampled_type = mi.UInt32(self.m_flags)
        return drawn, schlick(self.base, place.wi.z)


class Bumpy(Surface):
    """Lambert's law about a mapped normal, dimmed where the map doubles a light's cosine."""

    def __init__(self, base, normals):
        super().__init__(mi.BSDFFlags.DiffuseReflection)
        self.base, self.normals = base, mi.load_dict(normals)

    def value(self, place, onward):
        normal = dr.normalize(mi.Vector3f(2 * self.normals.eval_3(place) - 1))
        cosine = dr.maximum(dr.dot(normal, onward), 0)
        g = dr.minimum(2 * onward.z / cosine, 1)
        return mi.Color3f(self.base / np.pi) * cosine * g * (2 - g)


def standard(material: Node):
    """The `standard` materials of the corpora. Mitsuba's own lobes serve wherever they are exact."""
    base, index = rgb(material["base_color"]), material.get("ior", 1.5)
    coated = material.get("coat_mask", 0) == 1
    alpha = (1 - material.get("coat_smoothness" if coated else "smoothness", 0.5)) ** 2
    if material.get("metalness"):
        return glossy(base, alpha, None, False) if alpha else Mirror(base)
    if index == 1:
        return {"type": "diffuse", "reflectance": colour(base)}
    if alpha:
        return glossy(base, alpha, index, coated)
    indices = {"int_ior": index, "ext_ior": 1.0, "nonlinear": coated}
    return {"type": "plastic", "diffuse_reflectance": colour(base), **indices}
