"""General words of trade in many languages. They are hints: nothing depends on them alone."""

from __future__ import annotations

import re

from extractors.document.text import squash


def _anywhere(phrases: str) -> re.Pattern[str]:
    """Finds any of the comma-separated phrases in lower-case text. A `<` or `>` is a word's edge."""
    listed = (" ".join(phrase.split()) for phrase in phrases.split(","))
    return re.compile(
        "|".join(re.escape(p).replace("<", r"\b").replace(">", r"\b") for p in listed)
    )


def _labels(labels: str) -> frozenset[str]:
    return frozenset(squash(label) for label in labels.split(","))


PRICE = _anywhere(
    """price, preis, <prix, prijs, precio, preço, preco, prezzo, <pris, <cena, <cijena, <preț, <pret>,
    hinta, <hind>, kaina, <ár>, fiyat, τιμή, цена, ціна, стоимость, вартість, <giá>, harga, ราคา,
    価格, 价格, 價格, 售价, 售價, 가격, 판매가, سعر, قیمت, מחיר, <msrp, <rent>, miete>, loyer"""
)
# What the thing cost before, or is said to be worth.
FORMER_PRICE = _anywhere(
    """<was>, list price, retail price, regular price, original price, old price, <rrp, <uvp,
    m.r.p, <mrp>, <statt>, previous, compare at, <antes>, <avant>, conseillé, consigliato, recomendado,
    precedente, ancien, adviesprijs, normale prijs, ursprünglich, старая, стара ціна, giá gốc, 原价,
    原價, 定価, 市價, 정가"""
)
# Amounts that stand near a price and are not it.
OTHER_AMOUNT = _anywhere(
    """<save, saving, <off>, discount, rebate, coupon, shipping, delivery, postage, <tax:, deposit,
    <fee>, <total, <orders>, <over>, estimate, payment, instal, financ, credit, warranty, protection,
    <used>, invoice, <club, member, points, versand, lieferung, <spar, rabatt, livraison, économ, econom,
    <frais, <envío, <envio, <frete, ahorr, spedizione, risparmi, consegna, verzend, bezorg, korting,
    dostaw, доставк, скидк, знижк, 送料, 运费, 運費, 배송, <median, <average, <avg>"""
)
# What a button says that takes up an offer of goods or of work.
TAKE_OFFER = _anywhere(
    """to cart, to bag, to basket, to trolley, buy now, buy it, order now, <apply now, apply for,
    apply on, apply to, bewerben, postul, candidat, solliciteer, aplikuj, откликнуться, ứng tuyển, 応募,
    warenkorb, kaufen, bestell, panier,
    acheter, carrito, cesta, comprar, carrinho, carrello, acquista, winkelwagen, winkelmand, koszyk,
    košík, košaric, kosár, varukorg, <kurv, ostoskori, <coș, sepete, καλάθι, корзин, кошик, купить,
    купити, количка, giỏ hàng, mua ngay, keranjang, ตะกร้า, カート, 购物车, 購物車, 장바구니, 구매, السلة"""
)
OUT_OF_STOCK = _anywhere(
    """out of stock, outofstock, sold out, soldout, unavailable, not available, no longer available,
    not in stock, discontinued, ausverkauft, nicht verfügbar, nicht lieferbar, nicht auf lager,
    nicht vorrätig, rupture, épuisé, indisponible, plus disponible, agotado, no disponible, sin stock,
    esgotado, indisponível, esaurito, non disponibile, uitverkocht, niet op voorraad, niet leverbaar,
    niedostępn, brak w magazynie, vyprodáno, není skladem, slut i lager, slutsåld, udsolgt, utsolgt,
    stokta yok, tükendi, stoc epuizat, εξαντλ, нет в наличии, немає в наявності, hết hàng, stok habis,
    สินค้าหมด, 在庫切れ, 売り切れ, 在庫なし, 缺货, 缺貨, 售罄, 품절, غير متوفر, אזל"""
)
IN_STOCK = _anywhere(
    """in stock, instock, auf lager, vorrätig, sofort lieferbar, en stock, en existencia,
    hay existencias, em estoque, em stock, op voorraad, w magazynie, skladem, raktáron, <i lager,
    på lager, varastossa, <stokta, în stoc, na zalogi, в наличии, в наявності, còn hàng, 在庫あり,
    有货, 现货, 有貨, 재고 있음, متوفر, במלאי, disponibilità immediata"""
)
# These say "in stock" only when they are the whole text.
AVAILABLE = _labels(
    "available, disponible, disponibile, disponível, verfügbar, lieferbar, dostępny"
)
NOT_A_PAGE = _anywhere(
    """not found, error 404, 404 error, <404 -, does not exist, doesn't exist, nicht gefunden,
    introuvable, non trouvé, no encontrad, não encontrad, non trovat, niet gevonden, nie znaleziono,
    не найден, не знайден, không tìm thấy, 見つかりません, 不存在, 찾을 수 없, access denied, captcha,
    just a moment, are you a robot, are you human, robot check, attention required, under maintenance,
    down for maintenance, service unavailable"""
)
# The period or measure that a price is for.
PER_UNIT = re.compile(
    r"\s*(?:(?:/\s*|(?:per|pro|par|por|al|a|в|за) )(?:\d+ ?)?[^\W\d]{1,12}[²³23]?\b\.?"
    r"|(?:pcm|pw|monthly|monatlich|each)\b)",
    re.I,
)

SKU_LABELS = _labels(
    """sku, product sku, sku code, sku number, item sku, item, item no, item number, item code, item id,
    product code, product id, product no, product number, article number, article no, art no, art nr,
    stock id, stock no, stock number, stock code, catalog number, catalogue number, cat no, code, ref,
    reference, ref no, id, ad id, listing id, property id, job id, web code, asin, artikelnummer,
    artikelnr, artikel nr, artikelcode, productcode, bestellnummer, produktnummer, objektnummer,
    référence, réf, code produit, code article, referencia, referência, código, cód, código do produto,
    código de producto, codice, cod, codice articolo, codice prodotto, riferimento, cod produs, kod,
    kod produktu, kód, kód produktu, indeks, šifra, šifra artikla, cikkszám, varenummer, varenr,
    tuotenumero, ürün kodu, stok kodu, κωδικός, артикул, код, код товара, код товару, mã sản phẩm, mã sp,
    kode produk, รหัสสินค้า, 商品番号, 商品コード, 品番, 商品编号, 商品編號, 货号, 상품번호, 상품코드, מקט"""
)
MODEL_LABELS = _labels("model, model no, model number, mpn, part number, part no, modell, modelo")
GTIN_LABELS = _labels(
    """gtin, gtin 13, ean, ean 13, ean code, upc, upc code, isbn, isbn 13, barcode, jan, code barre,
    código de barras, штрихкод"""
)
BRAND_LABELS = _labels(
    """brand, brands, brand name, make, manufacturer, marke, hersteller, marque, fabricant, marca,
    fabricante, produttore, merk, fabrikant, marka, producent, značka, výrobce, márka, märke, mærke,
    бренд, марка, производитель, виробник, thương hiệu, merek, ブランド, メーカー, 品牌, 브랜드,
    العلامة التجارية, מותג"""
)
STOCK_LABELS = _labels(
    """availability, stock, stock status, verfügbarkeit, disponibilité, disponibilidad, disponibilidade,
    disponibilità, beschikbaarheid, voorraad, dostępność, dostupnost, наличие, наявність, tình trạng"""
)
# The labels of a byline or an aside, which articles and manuals have too.
EDITORIAL_LABELS = _labels(
    """by, posted, posted by, posted on, posted in, published, published on, written by, updated,
    last updated, last modified, reading time, filed under, category, categories, tag, tags, tagged,
    comments, share, source, next, previous, note, tip, warning, example, see also, parameters, returns"""
)
