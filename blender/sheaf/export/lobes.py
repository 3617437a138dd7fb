"""Cycles' shaders that scatter, as sheaf's materials."""

from typing import Any

from ..api import BEFORE_4, Json
from . import maps
from .graph import Node
from .maps import ONE, ZERO, Value, color_map, float_map
from .shading import Shading

SMOOTH = 0.03  # a roughness below which sheaf has a perfect mirror
MULTIPLE = "MULTI_GGX"


def bounded(value: float, least: float, most: float) -> float:
    return min(max(value, least), most)


def roughness_of(shading: Shading, node: Node) -> Value:
    kind = node.node.distribution
    roughness = ZERO if kind == "SHARP" else shading.share(node.input("Roughness"))
    if "GGX" not in kind and not is_smooth(roughness):
        shading.note(f"the {kind.replace('_', '-').title()} distribution becomes GGX")
    return roughness


def is_smooth(roughness: Value) -> bool:
    return maps.is_constant(roughness) and roughness[0] < SMOOTH


def bounces_once(node: Node, roughness: Value) -> bool:
    return node.node.distribution != MULTIPLE or is_smooth(roughness)


def alpha_of(roughness: Value) -> Any:
    return float_map(maps.raised(roughness, 2))


def index_of(shading: Shading, node: Node) -> float:
    index = bounded(shading.number(node.input("IOR")), 0.1, 10)
    if index < 1:
        shading.note("an index counts against vacuum, so give a bubble in a liquid 1")
    return index


def diffuse(shading: Shading, node: Node, color: Value) -> Json:
    roughness = shading.share(node.input("Roughness"))
    if roughness == ZERO:
        return {"type": "diffuse", "reflectance": color_map(color)}
    return {
        "type": "openpbr",
        "base_color": color_map(color),
        "base_diffuse_roughness": float_map(roughness),
        "specular_weight": 0,
    }


def translucent(shading: Shading, node: Node, color: Value) -> Json:
    return {"type": "translucent", "reflectance": 0, "transmittance": color_map(color)}


def glossy(shading: Shading, node: Node, color: Value) -> Json:
    roughness = roughness_of(shading, node)
    if shading.value(node.input("Anisotropy")) != ZERO:
        shading.note("anisotropy is left out")
    if bounces_once(node, roughness):
        keys = {"reflectance": color_map(color), "alpha": alpha_of(roughness)}
        return {"type": "conductor", "fresnel": False} | keys
    # This tint at 82 degrees gives OpenPBR's metal its head-on colour as its mean.
    rise, dip = (6 / 7) ** 5, 6 / 7 * (6 / 7) ** 6
    tint = maps.each(
        lambda f: 1 - (1 - f) * dip / (f + (1 - f) * rise),
        maps.mean(maps.clamped(color)),
    )
    return {
        "type": "openpbr",
        "base_metalness": 1,
        "base_color": color_map(color),
        "specular_color": color_map(tint),
        "specular_roughness": float_map(roughness),
    }


def glass(shading: Shading, node: Node, color: Value) -> Json:
    roughness, index = roughness_of(shading, node), index_of(shading, node)
    if node.kind == "BsdfRefraction":
        shading.note("the Refraction shader becomes glass, which also reflects")
    if bounces_once(node, roughness):
        keys = {"eta": index, "alpha": alpha_of(roughness), "tint": color_map(color)}
        return {"type": "dielectric", "flat_fresnel": BEFORE_4} | keys
    if BEFORE_4:
        shading.note("Multiscatter GGX glass becomes that of Blender 4")
    return {
        "type": "openpbr",
        "transmission_weight": 1,
        "transmission_color": color_map(color),
        "specular_color": color_map(color),
        "specular_roughness": float_map(roughness),
        "specular_ior": index,
    }


def subsurface(shading: Shading, color: Value, radii: maps.Color) -> Json:
    longest = max(*radii, 1e-6)
    keys = {
        "subsurface_color": color_map(color),
        "subsurface_radius": longest,
        "subsurface_radius_scale": color_map(maps.scaled(radii, 1 / longest)),
    }
    shading.note("subsurface scattering follows OpenPBR's model, not Cycles'")
    # A walk beneath the surface needs one colour.
    return keys if maps.is_constant(color) else keys | {"subsurface_ear_weight": 1}


def scattering(shading: Shading, node: Node, color: Value) -> Json:
    radii = maps.times(
        shading.value(node.input("Radius")), shading.value(node.input("Scale"))
    )
    keys = subsurface(shading, color, shading.even(radii, "a subsurface radius"))
    return {"type": "openpbr", "subsurface_weight": 1, "specular_weight": 0} | keys


def disney_gain(roughness: Value, level: Value) -> Value:
    """Before 4.0, the gloss takes nothing from Disney's diffuse lobe, which brightens with roughness.
    This factor on the colour gives OpenPBR's layers the same albedo, as a mean over all angles."""
    disney = maps.scaled(roughness, 0.105, 0.953)
    under_usual_gloss = maps.scaled(roughness, 0.037, 1.052)
    return maps.lerp(disney, under_usual_gloss, maps.scaled(level, 2))


def layers_before_4(shading: Shading, node: Node, color: Value) -> Json:
    def share(name: str) -> Value:
        return shading.share(node.input(name))

    keys: Json = {"transmission_color": color_map(color)}
    # Like Disney's lobe, Oren and Nayar's sends more light back as it gets rough.
    keys["base_diffuse_roughness"] = float_map(maps.scaled(share("Roughness"), 0.1))
    if (coat := share("Clearcoat")) != ZERO:
        keys["coat_weight"] = float_map(maps.scaled(coat, 0.25))
        keys["coat_roughness"] = float_map(share("Clearcoat Roughness"))
        keys["coat_ior"], keys["coat_darkening"] = 1.5, 0
    if (depth := share("Subsurface")) != ZERO:
        radii = maps.times(shading.value(node.input("Subsurface Radius")), depth)
        tint = maps.lerp(color, share("Subsurface Color"), depth)
        keys |= subsurface(shading, tint, shading.even(radii, "Subsurface"))
        keys["subsurface_weight"] = 1
    for name in "Sheen", "Specular Tint", "Transmission Roughness":
        if share(name) != ZERO:
            shading.note(f"{name} is left out")
    return keys


def layers(shading: Shading, node: Node, color: Value) -> Json:
    def share(name: str) -> Value:
        return shading.share(node.input(name))

    def index(name: str) -> float:
        return bounded(shading.number(node.input(name)), 1, 10)

    keys: Json = {
        "transmission_color": color_map(maps.raised(color, 0.5)),
        "specular_color": color_map(share("Specular Tint")),
        "base_diffuse_roughness": float_map(share("Diffuse Roughness")),
    }
    for prefix, name in ("coat", "Coat"), ("fuzz", "Sheen"):
        if (weight := share(f"{name} Weight")) != ZERO:
            keys[f"{prefix}_weight"] = float_map(weight)
            keys[f"{prefix}_color"] = color_map(share(f"{name} Tint"))
            keys[f"{prefix}_roughness"] = float_map(share(f"{name} Roughness"))
    if "coat_weight" in keys:
        keys["coat_ior"], keys["coat_darkening"] = index("Coat IOR"), 0
    if (weight := share("Subsurface Weight")) != ZERO:
        scale = shading.value(node.input("Subsurface Scale"))
        radii = maps.times(shading.value(node.input("Subsurface Radius")), scale)
        keys |= subsurface(shading, color, shading.even(radii, "Subsurface Scale"))
        keys["subsurface_weight"] = float_map(weight)
    if (nanometres := shading.number(node.input("Thin Film Thickness"))) > 0:
        keys["thin_film_weight"], keys["thin_film_ior"] = 1, index("Thin Film IOR")
        keys["thin_film_thickness"] = min(nanometres / 1000, 1000)
    return keys


def index_under_coat(index: float, keys: Json, coat: float) -> float:
    """A coat dulls the gloss beneath it in OpenPBR, and not in Cycles. This index makes up for that, head-on."""

    def gloss(eta: float) -> float:
        return ((eta - 1) / (eta + 1)) ** 2

    low, high = index, index * keys["coat_ior"]
    for _ in range(20):
        middle = (low + high) / 2
        blended = (1 - coat) * gloss(middle) + coat * gloss(middle / keys["coat_ior"])
        low, high = (middle, high) if blended < gloss(index) else (low, middle)
    return min(float(high), 10)


def principled(shading: Shading, node: Node, color: Value) -> Json:
    metal = shading.share(node.input("Metallic"))
    clear = shading.share(node.input("Transmission Weight", "Transmission"))
    level = shading.share(node.input("Specular IOR Level", "Specular"))
    roughness = roughness_of(shading, node)
    index = 1.5 if BEFORE_4 and clear == ZERO else index_of(shading, node)
    keys = (layers_before_4 if BEFORE_4 else layers)(shading, node, color)
    if shading.value(node.input("Anisotropic")) != ZERO:
        shading.note("anisotropy is left out")
    if "coat_weight" in keys and node.input("Coat Normal", "Clearcoat Normal").node():
        shading.note("the coat takes the normal of its base")
    plain = not any(key.endswith("_weight") for key in keys)
    if plain and keys.get("specular_color", 1) == 1 and bounces_once(node, roughness):
        if metal == ONE and not is_smooth(roughness):
            # Before 4.0, Cycles' curve lies a little above Schlick's.
            color = maps.lerp(color, ONE, maps.grey(0.0066 * BEFORE_4))
            metallic = {"type": "conductor", "fresnel": False, "rim": 1}
            return metallic | {
                "reflectance": color_map(color),
                "alpha": alpha_of(roughness),
            }
        if (metal, clear, color) == (ZERO, ONE, ONE):
            return {"type": "dielectric", "eta": index, "alpha": alpha_of(roughness)}
    if BEFORE_4:
        color = maps.times(color, maps.lerp(disney_gain(roughness, level), ONE, metal))
    if clear == ZERO:
        del keys["transmission_color"]
        if isinstance(coat := keys.get("coat_weight"), float):
            index = index_under_coat(index, keys, coat)
    # In Cycles, the level changes neither metal nor glass.
    weight = maps.lerp(maps.lerp(maps.scaled(level, 2), ONE, clear), ONE, metal)
    return {
        "type": "openpbr",
        "base_color": color_map(color),
        "base_metalness": float_map(metal),
        "transmission_weight": float_map(clear),
        "specular_weight": maps.spelt(weight, False),
        "specular_roughness": float_map(roughness),
        "specular_ior": index,
    } | keys


def plastic(shading: Shading, fresnel: Node, base: Node, gloss: Node) -> Json:
    """Diffuse and Glossy, mixed by a Fresnel node."""
    return {
        "type": "openpbr",
        "base_color": color_map(shading.value(base.input("Color"))),
        "specular_color": color_map(shading.value(gloss.input("Color"))),
        "specular_roughness": float_map(roughness_of(shading, gloss)),
        "specular_ior": index_of(shading, fresnel),
    }


LOBES = {
    "BsdfDiffuse": diffuse,
    "BsdfTranslucent": translucent,
    "BsdfGlossy": glossy,
    "BsdfAnisotropic": glossy,
    "BsdfGlass": glass,
    "BsdfRefraction": glass,
    "SubsurfaceScattering": scattering,
    "BsdfPrincipled": principled,
}
