"""Renders a synthetic Spanish corpus in the LJ Speech layout, to prove `text.language` on. Needs `espeak-ng`.

python -m edentts.benchmarks.render_language FOLDER [--minutes 40]
"""

import argparse
import random
import shutil
import subprocess
import sys
from pathlib import Path

import soundfile

from edentts.model.text.config import TextConfig
from edentts.model.text.normalize import normalize

SPANISH = TextConfig(language="es")
PARTS = {
    "who": """el niño, la abuela, mi vecino, un pescador, la profesora, el juez, tu hermana, el cocinero, una enfermera,
        el rey, la dueña, nuestro guía, el alcalde, su marido, una periodista, el chófer, la reina, un extranjero,
        el panadero, la doctora, mi cuñado, el jefe, una actriz, el viejo pastor, la muchacha, un soldado, Carmen,
        Guillermo, Beatriz, Jorge, Yolanda, Raúl, el ingeniero, la secretaria, un fotógrafo, el capitán""",
    "did": """compró, encontró, perdió, dibujó, limpió, llevó, escondió, vendió, rompió, trajo, guardó, buscaba, quería,
        necesita, prefiere, arregló, olvidó, recogió, ofreció, eligió, examinó, devolvió, cubrió, empujó, ha visto,
        ha dejado, va a traer, pudo abrir, fabricó, observaba, consiguió, mostró, levantó, describió""",
    "what": """una silla roja, el reloj de oro, un cuchillo pequeño, la llave del coche, unas flores blancas,
        el paraguas negro, una botella de aceite, los zapatos nuevos, un libro antiguo, la guitarra azul,
        una caja de hierro, el queso fresco, un espejo enorme, la chaqueta verde, unas naranjas dulces,
        el mapa de Europa, un cuadro extraño, la bicicleta amarilla, una jaula vacía, el periódico de ayer,
        un pañuelo de seda, las gafas de sol, una lámpara de cristal, el anillo de plata, un juguete precioso,
        la última carta, una alfombra gruesa, el teléfono móvil, un plato de arroz, la maleta gris,
        una taza de leche""",
    "things": "huevos, sellos, platos, libros, cuadernos, tornillos, billetes, relojes, pasteles, árboles, barcos",
    "where": """en la cocina, junto al río, cerca de la iglesia, bajo el puente, en el mercado, detrás del colegio,
        frente al museo, en la playa, dentro del armario, en el jardín, al final de la calle, en la montaña,
        sobre la mesa, en el aeropuerto, lejos de la ciudad, en la oficina, entre las rocas, en un bosque oscuro,
        al lado del hospital, en la estación, fuera del teatro, en el pueblo, encima del tejado, en la biblioteca""",
    "when": """ayer por la tarde, esta mañana, el jueves pasado, en invierno, después de cenar, antes del amanecer,
        a medianoche, hace mucho tiempo, durante la fiesta, aquel verano, en otoño, el miércoles, por fin, de repente,
        sin embargo, según dicen, a principios de junio, el fin de semana, con mucho cuidado, por desgracia""",
    "so": """hacía mucho frío, nadie dijo nada, empezó a llover, los perros ladraban, ya era muy tarde,
        el viento soplaba con fuerza, todos tenían hambre, la puerta estaba cerrada, no había luz, el tren ya se iba,
        la gente aplaudía, el agua seguía subiendo, los pájaros cantaban, faltaba dinero, la guerra había terminado,
        sonaba una música suave, el cielo se llenó de nubes, era un día feliz, el fuego se apagó, tuvimos suerte""",
}
FRAMES = [
    "{who} {did} {what} {where}.",
    "{when}, {who} {did} {what}.",
    "{who} {did} {what}, pero {so}.",
    "{so} cuando {who} {did} {what}.",
    "¿sabes si {who} {did} {what}?",
    "{who} {did} {count} {things} {where}.",
    "{when} {so} {where}.",
    "¡{who} {did} {what} {when}!",
    "aunque {so}, {who} {did} {count} {things}.",
    "¿por qué {so} {where}?",
]


def sentence(chance: random.Random) -> str:
    parts = {name: " ".join(chance.choice(choices.split(",")).split()) for name, choices in PARTS.items()}
    # A count that ends in 1 would have to agree with its noun.
    count = chance.choice([each for each in range(2, chance.choice([30, 100, 1000])) if each % 10 != 1])
    text = chance.choice(FRAMES).format(**parts, count=count)
    first = 2 if text[0] in "¿¡" else 1
    return text[:first].upper() + text[first:]


def render(folder: Path, minutes: float) -> None:
    (folder / "wavs").mkdir(parents=True)
    chance, seconds = random.Random(0), 0.0
    rows: dict[str, str] = {}
    while seconds < 60 * minutes:
        if (text := sentence(chance)) not in rows:
            name = f"synthetic-{len(rows) + 1:04}"
            clip, spoken = folder / "wavs" / f"{name}.wav", normalize(text, SPANISH)
            subprocess.run(["espeak-ng", "-v", "es", "-s", "150", "-w", clip, spoken], check=True)
            seconds += soundfile.info(clip).duration
            rows[text] = f"{name}|{text}\n"
    (folder / "metadata.csv").write_text("".join(rows.values()), encoding="utf-8")
    print(f"{len(rows)} synthetic clips, {seconds / 60:.1f} minutes; build them with text.language: es")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--minutes", type=float, default=40)
    arguments = parser.parse_args()
    if not shutil.which("espeak-ng") or (arguments.folder / "wavs").exists():
        sys.exit("install espeak-ng, and name a new folder")
    render(arguments.folder, arguments.minutes)
