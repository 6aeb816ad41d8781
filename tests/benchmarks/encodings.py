"""Counts how many short rosters are read right, in each encoding: python -m tests.benchmarks.encodings"""

import random
from collections import Counter, defaultdict

from companion.rules.refusal import Refusal
from tests.support.sheets import read

UNICODE = "utf-8 utf-8-sig utf-16 utf-16-le utf-16-be"
NAMES = {
    "Björn Jürgen Käthe Müller Weiß Söldner Räuber Löwe Günther": "cp1252 mac_roman cp850",
    "Zoë René Élodie François Benoît Hélène Chloé Maëlle Jérôme": "cp1252 mac_roman",
    "José Iñigo María Raúl Ramón Begoña Andrés João Conceição": "cp1252 mac_roman",
    "Søren Åsa Bjørn Håkon Ægir Märta Sigrún Þór Kåre": "cp1252",
    "Łucja Michał Paweł Żaneta Małgorzata Błażej Stanisław Wiedźmin Książę": "cp1250",
    "Dvořák Jiří Šárka Tomáš Zdeněk Růžena Lukáš Přemysl Čeněk": "cp1250",
    "Győző László Ödön Gergő Erzsébet Tünde Árpád Szűcs Bálint": "cp1250",
    "Иван Гоблин Ольга Дмитрий Орк Наташа Стражник Волк Сергей": "cp1251 koi8-r",
    "Νίκος Ελένη Γιώργος Μαρία Κώστας Λύκος Σοφία Δράκος Άρης": "cp1253",
    "Ayşe Çağla Gökhan Işık Oğuz Şule Barış İpek Ömer": "cp1254",
    "דוד שרה משה רחל יוסף אברהם מרים גובלין זאב": "cp1255",
    "محمد فاطمة علي ليلى أحمد خالد مريم ذئب حارس": "cp1256",
    "Žygimantas Eglė Rūta Šarūnas Jānis Līga Kęstutis Mārtiņš Giedrė": "cp1257",
    "สมชาย มาลี ก็อบลิน สมศรี วิชัย หมาป่า ยาม อรุณ นารี": "cp874",
    "太郎 ゴブリン 花子 さくら オーク 忍者 武士 健二 ドラゴン": "cp932",
    "张伟 哥布林 李娜 王芳 兽人 守卫 刘洋 巨龙 陈静": "gbk",
    "張偉 哥布林 李娜 王芳 獸人 守衛 劉洋 巨龍 陳靜": "cp950",
    "민준 고블린 서연 오크 지훈 경비병 늑대 하은 드래곤": "cp949",
}
LAYOUTS = (("name", "{}"), ("name,side", "{},party"), ("Name;Speed;Reaction;Hidden", "{};fast;4;no"))


def outcome(data, names):
    try:
        sheets, notices = read(data)
    except Refusal:
        return "refused"
    if [sheet.name for sheet in sheets] == names:
        return "right"
    return "wrong, with a notice" if "a guess" in notices else "wrong, in silence"


def main():
    rng, counts = random.Random(1), defaultdict(Counter)
    for pool, encodings in NAMES.items():
        for _ in range(20):
            names = rng.sample(pool.split(), rng.randint(1, 5)) + rng.sample(["Aria", "Bo", "Ogre"], rng.randint(0, 3))
            head, row = rng.choice(LAYOUTS)
            text = "\r\n".join([head, *map(row.format, names), ""])
            for encoding in (*encodings.split(), *UNICODE.split()):
                for total in (encoding, "all Unicode" if encoding.startswith("utf") else "all older"):
                    counts[total][outcome(text.encode(encoding), names)] += 1
    for encoding, count in sorted(counts.items()):
        print(f"{encoding:12} {count.total():5}", dict(count))


if __name__ == "__main__":
    main()
