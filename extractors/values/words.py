"""Words of commerce in many languages. They are hints: nothing depends on them alone."""

from __future__ import annotations

import re
from functools import lru_cache

from extractors.document.text import squash


def _anywhere(phrases: str) -> re.Pattern[str]:
    """Finds any of the phrases in lower-case text. A `<` or `>` is a word's edge."""
    listed = (" ".join(phrase.split()) for phrase in phrases.split(","))
    return re.compile("|".join(map(_phrase, listed)))


def _phrase(phrase: str) -> str:
    # A search skips ahead quickly only if each phrase starts with a letter, so its edge follows it.
    pattern = re.sub(r"^<(\w)", r"\1(?<!\\w.)", re.escape(phrase))
    return re.sub(r"(?<!\(\?)<|>", r"\\b", pattern)


def _labels(labels: str) -> frozenset[str]:
    return frozenset(squash(label) for label in labels.split(","))


PRICE = _anywhere(
    """price, preis, <prix, prijs, precio, preço, preco, prezzo, <pris, <cena,
    <cijena, <preț, <pret>, hinta, <hind>, kaina, <ár>, fiyat, τιμή, цена, ціна,
    стоимость, вартість, <giá>, harga, ราคา, 価格, 价格, 價格, 售价, 售價, 가격, 판매가, سعر, قیمت,
    מחיר, <msrp, <rent>, miete>, loyer"""
)
# What the thing cost before, or is said to be worth.
FORMER_PRICE = _anywhere(
    """<was>, list price, retail price, regular price, original price, old price,
    <rrp, <uvp, m.r.p, <mrp>, <statt>, previous, compare at, <antes>, <avant>,
    conseillé, consigliato, recomendado, precedente, ancien, adviesprijs, normale
    prijs, ursprünglich, старая, стара ціна, giá gốc, 原价, 原價, 定価, 市價, 정가"""
)
# A maker's price is the object's own, unless a lower one stands beside it.
SUGGESTED_PRICE = _anywhere("<msrp, sticker price")
# These mean "was" only before a price that is followed by "for": `De R$ 90 por R$ 70`.
FROM_THEN_FOR = frozenset((("de", "por"), ("van", "voor"), ("von", "auf"), ("from", "now")))
CURRENT_PRICE = _anywhere(
    """<now>, sale price, our price, your price, special price, internet price,
    offers over, offers in excess, asking price, cash price,
    <jetzt>, <ahora>, maintenant, <agora>, <sale>, offer price, deal price, <promo>, promo price,
    reduced to, aktionspreis, angebotspreis, sonderpreis, prix promo, prix soldé,
    <oferta>, <offerta>, actieprijs, <nu>, <teraz>, promocyjna, akční, <nyní>, новая цена, 特价,
    特價, セール価格"""
)
ONLY = _anywhere(
    """<only>, <just>, <today>, <nur>, <heute>, seulement, <solo>, <sólo>, <só>, apenas, <por>,
    slechts, <voor>, tylko, <jen>, endast, <kun>, sadece, всего, только, <chỉ>, hanya"""
)
# A price that not everybody gets.
MEMBERS = _anywhere(
    """<member>, <members>, <membership>, <club>, <clubcard, <loyalty, <vip>, with prime,
    prime price, <subscriber, subscribe &, subscribe and, with code, with coupon, with card,
    card price, trade price, mitglied, clubpreis, kundenkarte, adhérent, <membre, fidélité,
    <abonné, <socio>, <socios>, <sócio, <soci>, <miembro, con tarjeta, <clube>, ledenprijs, <leden>,
    rewards price, app price, mit app>, mit der app>, mit karte, avec la carte, avec carte,
    con carta>, com cartão, z kartą, s kartou, jäsen, kanta-asiaka, törzsvásárló, <üye, thành viên,
    medlem, klubow, klubov, по карте, клубн, 会員, 会员, 會員, 회원"""
)
NON_MEMBERS = re.compile(
    r"\b(?:non|nicht|no|não|niet|ikke|without|ohne|sans|sin|sem|без)|非|비회원"
)
# What follows such a price, as in `$8 for members`.
FOR_MEMBERS = re.compile(
    r"\W*(?:(?P<link>for|with|für|mit|pour|avec|para|con|com|per|voor|met|dla|z|s|для|с)"
    rf" (?:\w+ )?|)(?=\w)(?:\w*(?:{MEMBERS.pattern}))\w*(?: (?:only|price|card))?\W*"
)
_INSTALMENTS = (
    r"(?:payments|instal?lments|(?:monats)?raten|fois|mensualités|cuotas|plazos|meses|msi|parcelas"
    r"|vezes|prestações|rate|termijnen|raty?|splát\w+|taksit|платеж\w+)"
)
_NO_INTEREST = r"(?:sem juros|s/ juros|sin inter[eé]s\w*|sans frais|interest[- ]free)"
_COUNT = r"(?<![\d.,])(?:[2-9]|[1-9]\d)"
INSTALMENTS_BEFORE = re.compile(
    rf"{_COUNT} ?(?:[x×]|(?:[\w-]+ ){{0,2}}{_INSTALMENTS})(?: {_NO_INTEREST}| fijas| mensili)?"
    r"(?: (?:de|of|à|a|von|zu|je|da|di|van|po|по))?:?$"
)
INSTALMENTS_AFTER = re.compile(
    rf" ?(?:[x×] ?{_COUNT}(?: ?{_INSTALMENTS}| months| mois| monate| rate)?\W*$|{_NO_INTEREST}\W*$)"
)
TAKEN_OFF = re.compile(
    r" ?(?:off|deposit|discount|voucher|cash ?back|back|rabatt|gespart|sparen|zurück|terug"
    r"|remboursés?"
    r"|de (?:descuento|desconto|réduction|remise|volta|cashback|reembolso)|d'économie"
    r"|di sconto|korting|taniej|sleva|скидка|indirim|引き?|할인)"
    r"(?:\W*|(?: [^\W\d]+){1,4}\W*)"
)
# A bare number in a line with these is a telephone's.
CONTACT = _anywhere(
    """<call>, <phone, <tel>, <telefon, <teléfono, <téléphone, whatsapp, hotline, anruf, <rufen,
    appele, <llam, <ligue, <chiama, <bel>, звон, <тел>, liên hệ, hubungi, 電話, 电话"""
)
# Amounts that stand near a price and are not it.
OTHER_AMOUNT = _anywhere(
    """<save, saving, <off>, discount, rebate, coupon, shipping, delivery, postage,
    <tax:, deposit, <fee>, <total, <orders>, <over>, estimate, payment, <instalment,
    <installment, <installation, financ, <credit>, warranty, protection, <used>, invoice, <points>,
    versand, lieferung, <spare>, <sparen>, <spar>, ersparnis, rabatt,
    livraison, économ, econom, <frais, <envío,
    <envio, <frete, ahorr, spedizione, risparmi, consegna, verzend, bezorg, korting,
    dostaw, доставк, скидк, знижк, 送料, 运费, 運費, 배송, <average, <avg>,
    30 days, 30 tage, 30 dni, 30 jours, 30 giorni, 30 días, price per kg, price per sq,
    price per m², grundpreis, prix au>, unit price, price per l, el kilo>, le kilo>,
    price per 100,
    kg =, <l =, ml =, 100 g =, 100g =, kilopreis, literpreis, jmf, jämförpris, jämförelsepris,
    kilopris, literpris, enhetspris, kilohinta, vertailuhinta, egységár, jednotková cena,
    měrná cena, cena jednostkowa, birim fiyat, bespaar, <poupe, <poupa, oszczędz, ušetří,
    <sparar, экономи, выгода, cashback, кешбэк, кэшбэк, <rata>, <raty>, monatsrate,
    monatliche rate, mensualit, <cuota, рассрочк, 月々, 分割, 分期, 할부,
    salary, salaire, salario, salaris, gehalt,
    <wage, зарплат, lương, 給与, 薪"""
)
STATISTIC = _anywhere("<median, <average, <avg>, <moyen, durchschnitt, <promedio, gemiddeld, средн")
BEFORE_TAX = _anywhere(
    """ex tax, ex vat, ex. vat, <excl>, excluding, exclusief, exclusive of, ex-vat,
    without tax, + vat, netto, zzgl. mwst, <ht>, sin iva, iva escl, bez dph, brez ddv,
    bez pdv, без ндс, без пдв, 税抜, plus vat, +vat, before tax, ex gst, ex. gst, + gst, <exkl,
    ohne mwst, zzgl. ust, ex btw, ex. btw, hors tax, htva, + iva, +iva, más iva, sem iva, s/iva,
    senza iva, ex moms, <ekskl, alv 0, fără tva, kdv hariç, + kdv, 税別, 未税, bez vat,
    bez dane, nettó, + áfa, uden moms, utan moms, uten mva, χωρίς φπα, без ддс, be pvm, bez pvn,
    chưa vat, 不含税"""
)
WITH_TAX = _anywhere("<inc>, <incl, <inkl, <ttc>, brutto, con iva, с ндс, 税込")
# The same, where only tax can be meant.
TAX_INCLUDED = re.compile(
    r"\b(?:in[ck]\w*\.?|with|con|com|mit|met|s|z) ?(?:\d\d? ?% )?"
    r"(?:vat|tax|gst|mwst|ust|btw|iva|moms|mva|dph|ddv|pdv)|\b(?:iva|vat|tax) incl"
    r"|\bttc\b|\btvac\b|brutto|с ндс|税込"
)
# What a button says that takes up an offer of goods or of work.
TAKE_OFFER = _anywhere(
    """<to cart>, <to bag>, <to basket>, <to trolley>, buy now, buy it, order now, <apply
    now, apply for, apply on, apply to, bewerben, postul, candidat, solliciteer,
    aplikuj, откликнуться, ứng tuyển, 応募, warenkorb, kaufen, bestell, panier,
    acheter, carrito, cesta, comprar, carrinho, carrello, acquista, winkelwagen,
    winkelmand, koszyk, košík, košaric, kosár, varukorg, <kurv, ostoskori, <coș,
    sepete, καλάθι, корзин, кошик, купить, купити, количка, giỏ hàng, mua ngay,
    keranjang, ตะกร้า, カート, 购物车, 購物車, 장바구니, 구매, السلة"""
)
# These may as well be said of a feature or a service.
_UNAVAILABLE = """unavailable, not available, nicht verfügbar, indisponible, non disponible,
    no disponible, indisponível, não disponível, non disponibile, niet beschikbaar, niedostępn,
    nedostupn, indisponibil, недоступ, tidak tersedia, mevcut değil, μη διαθέσιμο, غير متوفر,
    غير متاح, pas disponible, no está disponible, non più disponibile, niet meer beschikbaar,
    nicht erhältlich, nem elérhető, není k dispozici, nije dostupn"""
UNAVAILABLE = _anywhere(_UNAVAILABLE)
OUT_OF_STOCK = _anywhere(
    f"""{_UNAVAILABLE}, out of stock, outofstock, sold out, soldout, <no stock>,
    no longer available,
    not in stock, discontinued, ausverkauft, vergriffen, nicht lieferbar, nicht mehr lieferbar,
    nicht mehr verfügbar, nicht auf lager, nicht vorrätig, en rupture, rupture de stock, épuisé,
    plus disponible, hors stock, agotad, sin stock, sin existencias, fuera de stock, esgotad,
    sem estoque, sem stock, fora de estoque, esaurit, uitverkocht, niet op voorraad,
    niet leverbaar, niet meer leverbaar, wyprzedan, brak w magazynie, brak na stanie, brak towaru,
    vyprodáno, vypredané, není skladem, elfogyott, készlethiány, slut i lager, slutsåld, udsolgt,
    utsolgt, loppuunmyyty, loppu varastosta, stokta yok, tükendi, epuizat, rasprodan, razprodan,
    išparduota, εξαντλ, нет в наличии, распродан, закончился, немає в наявності, закінчився,
    изчерпан, hết hàng, stok habis, stok kosong, habis terjual, terjual habis, kehabisan stok,
    tiada stok, สินค้าหมด, 在庫切れ, 売り切れ, 売切れ, 品切れ, 完売, 在庫なし, 缺货, 缺貨, 无货, 售罄,
    售完, 품절, 재고 없음, نفدت الكمية, نفذت الكمية, ناموجود, אזל, none left, awaiting stock,
    stock depleted, no longer sold, victime de son succès, no hay stock, geen voorraad,
    chwilowy brak, brak w sprzedaży, tillfälligt slut, tilapäisesti loppu, stok yok, stok tiada,
    laost otsas, εκτός αποθέματος, 库存不足, 在庫がありません, 매진, स्टॉक में नहीं"""
)
IN_STOCK = _anywhere(
    """in stock, instock, auf lager, vorrätig, sofort lieferbar, en stock, en
    existencia, hay existencias, em estoque, em stock, op voorraad, w magazynie,
    skladem, raktáron, <i lager, på lager, varastossa, <stokta, în stoc, na zalogi,
    в наличии, в наявності, còn hàng, 在庫あり, 有货, 现货, 有貨, 재고 있음, متوفر, במלאי,
    disponibilità immediata, ready to ship, ships today, available now, sofort verfügbar,
    sofort versandfertig, direct leverbaar, pronta entrega, expédié sous, low stock,
    limited stock, stock available, stock disponible, <lagernd, na stanie, na sklade, készleten,
    na zalihi, na stanju, sandėlyje, σε απόθεμα, άμεσα διαθέσιμο, в наличност, stok tersedia,
    stok ada, ada stok, ready stock, มีสินค้า, พร้อมส่ง, 在庫有, موجود در انبار, am lager>,
    skladom, на складе, in magazzino, noliktavā, 재고있음, स्टॉक में"""
)
# A count of what there is, where nothing else in the text could be counted.
STOCK_COUNT = re.compile(
    r"\W*(?:(?P<label>[^\W\d][^\d:(]{0,24}?)\W+)?(?P<count>\d{1,6})\+?"
    r"(?P<noun>(?: ?[^\W\d]+\.?){0,4})\W*"
)
LEFT = _anywhere(
    """<left>, remaining, available, verfügbar, lieferbar, disponib, disponív, restant, beschikbaar,
    dostępn, tersisa, <sisa>, осталось, 残り"""
)
PIECES = _labels(
    "pc, pcs, pieces, item, items, unit, units, stück, stk, ks, szt, шт, db, buah, uds, "
    "unidad, unidade, unidades, piezas, pezzi, pz, unités, pièces, exemplaires, article, articles, "
    "artikel, st, stuks, kpl, adet, buc, kom, sztuk, kusů, штук, 点, 個, 件, 개"
)
# A count of what is left, or a time of delivery, says "in stock" too.
FEW_LEFT = re.compile(
    r"\b(?:only|nur noch|plus que|solo quedan|nog maar|осталось) [1-9]\d? ?"
    r"(?:left|remaining|available|stück|verfügbar|disponibles?|exemplaires?|unidades|stuks|шт)"
    r"|^(?:usually )?(?:ships|dispatched) (?:with)?in \d+(?:(?: ?- ?| to )\d+)?"
    r" (?:\w+ )?(?:hours|days?)"
    r"|^(?:last (?:one|few)|últimas? unidad(?:es)?|dernières? pièces?|ultimi pezzi)\W*$|^残り[1-9]"
    r"|^lieferbar\W+in \d+(?: ?- ?\d+)? (?:werk)?tag"
)
# Just before "in stock", these words deny it or put it off.
NEGATIONS = frozenset(
    """not none non no pas plus nicht niet não ikke inte ej ei nu nie ni není nincs nema не нет
    немає няма tidak belum غير nėra nav pole nije nem δεν không chưa לא אין חסר відсутній
    отсутствует""".split()
)
# Other languages join the denial to the phrase, or put it after.
DENIAL_BEFORE = re.compile(r"(?:[没沒无無未非]有?|ไม่)$")
DENIAL_AFTER = re.compile(
    r"り?ませ|り?無| (?:yok|kalmadı|değil|bulunm[ua]|mevcut değil|nėra|нет\W*$)"
)
NO = _labels("no, none, false, nein, non, não, nee, nie, ne, nej, нет, ні, tidak, hayır, なし, 无")
NONE_LEFT = _labels("terminato, отсутствует, відсутній, brak, loppu, slut, otsas")
YES = _labels("yes, true, ja, oui, sí, sì, sim, tak, ano, да, есть, так, ya, evet, あり, 有")
# Just before "sold out", these say that some are left, or speak of another time.
NEARLY = frozenset(
    """almost nearly fast bald presque bientôt casi quase quasi bijna prawie téměř nästan næsten
    nesten snart aproape почти майже hampir sắp""".split()
)
SUPPOSING = frozenset("if when once until before never falls wenn bevor solange".split())
NOT_YET = frozenset("back when once soon wieder bald retour bientôt weer".split())
# A shop that cannot hand a thing over, or wrap it, may still send it.
SERVICES = _anywhere(
    """<pickup, <pick up>, <pick-up>, for collection, store collection, collection not,
    collection unavailable, collection is, & collect, and collect, abholung, <retrait>, recogida,
    gift wrap, <image>, <preview>, <financ, <express>"""
)
# These tell of stock only when they are the whole text.
SOLD_OUT = _labels("oos, rupture, habis")
AVAILABLE = _labels(
    """available, disponible, disponibile, disponível, verfügbar, lieferbar, dostępny, beschikbaar,
    leverbaar, disponibil, dostupné, dostupno, διαθέσιμο, наличен, tersedia, mevcut, موجود"""
)
NOT_FOUND = _anywhere(
    """not found, error 404, 404 error, <404 -, does not exist, doesn't exist, nicht
    gefunden, introuvable, non trouvé, no encontrad, não encontrad, non trovat, niet
    gevonden, nie znaleziono, не найден, не знайден, không tìm thấy, 見つかりません, 不存在,
    찾을 수 없"""
)
BOT_CHECK = _anywhere(
    """access denied, captcha, just a moment>, are you a robot>, are you human, robot check>,
    attention required, verify you are, checking your browser, unusual traffic, not a robot>,
    security check>, have been blocked, human verification, bot verification, pardon our
    interruption, zugriff verweigert, kein roboter, ein mensch sind, sicherheitsüberprüfung,
    nur einen moment, accès refusé, pas un robot, êtes un humain, êtes humain, acceso denegado,
    no eres un robot, eres humano, acesso negado, não é um robô, accesso negato, non sei un robot,
    toegang geweigerd, geen robot>, een robot bent, mens bent, even geduld, een ogenblik geduld,
    beveiligingscontrole, odmowa dostępu, nie jesteś robotem, přístup odepřen, åtkomst nekad,
    adgang nægtet, erişim engellendi, доступ запрещ, не робот>, доступ заборонено,
    アクセスが拒否, ロボットではない, 访问被拒绝, 人机验证, 安全验证, 접근이 거부"""
)
MAINTENANCE = _anywhere(
    """under maintenance, down for maintenance, scheduled maintenance, maintenance mode,
    service unavailable, temporarily unavailable, be right back, be back soon, wartungsarbeiten,
    wartungsmodus, en maintenance, en mantenimiento, em manutenção, in manutenzione,
    <in onderhoud>, onderhoudswerkzaamheden, wegens onderhoud, gepland onderhoud, bezig met
    onderhoud, onderhoudsmodus, tijdelijk niet bereikbaar, tijdelijk offline, zijn zo terug,
    przerwa techniczna, prace konserwacyjne, probíhá údržba, underhåll pågår, bakım çalışması,
    технические работы, технічні роботи, メンテナンス中, 系统维护, 网站维护, 점검 중"""
)
CONSENT = _anywhere(
    """before you continue, cookie consent, accept cookies, value your privacy, consent required,
    bevor sie fortfahren, avant de continuer, antes de continuar, prima di continuare,
    voordat je verdergaat, voordat u verdergaat, voordat je doorgaat, cookies accepteren,
    cookiewall, cookiemuur, zanim przejdziesz dalej"""
)
QUEUE = _anywhere(
    """waiting room, in the queue, in a queue, virtual queue, you are in line, you're in line,
    you are now in line, place in line, estimated wait, warteschlange, warteraum, file d'attente,
    salle d'attente, sala de espera, cola virtual, fila virtual, sala d'attesa, sei in coda,
    wachtrij, wachtruimte, poczekalni, в очереди, 待合室, 排队中"""
)
PARKED = _anywhere(
    """domain is for sale, domain may be for sale, domain name is for sale, buy this domain,
    domain is parked, parked domain, domain parking, domain has expired, account suspended,
    account has been suspended, domain steht zum verkauf, diese domain kaufen, domain geparkt,
    domaine est à vendre, domaine est en vente, dominio está en venta, dominio está a la venta,
    domínio está à venda, dominio è in vendita, domein is te koop, domeinnaam is te koop,
    domein te koop, domeinnaam te koop, domein is geparkeerd, domeinnaam is geparkeerd, geparkeerd
    domein, domein is gereserveerd, domeinnaam is gereserveerd, domein is geregistreerd, domeinnaam
    is geregistreerd, domena jest na sprzedaż, домен продается, домен продаётся, домен припаркован,
    域名出售"""
)
# Headings over other things than those that a page is for.
SUGGESTIONS = _anywhere(
    """also like, may like, might like, also bought, also viewed, recently viewed,
    recommended for, we recommend, related products, related items, related searches,
    similar products, similar items, interested in, auch gefallen, zuletzt angesehen,
    <ähnliche, kauften auch, interessieren, aimerez aussi, aussi aimer, récemment consult,
    similaires, te puede interesar, te pueden interesar, vistos recientemente, relacionados,
    potrebbe interessar, visti di recente, <correlati>, recent bekeken, gerelateerde, ostatnio
    oglądane, <podobne, похожие,
    вы смотрели, рекомендуем, схожі, おすすめ, 最近チェック, 猜你喜欢, 推荐,
    추천"""
)
TITLE_LABELS = _labels(
    """title, name, product, product name, item, model, job title, job, position, role, titel,
    bezeichnung, produkt, artikel, titre, nom, désignation, título, nombre, nome, titolo, naam,
    nazwa, název, название, наименование, назва, 名称, 名前, 商品名, 제목"""
)
# Like suggestions, what stands under these tells of other things or other times.
# `s near` is any plural before "near", as in "Hotels near the station".
NEIGHBOURS_AND_HISTORY = _anywhere(
    """<similar>, related job, products related, nearby, s near>, also enjoy,
    discover more, explore more, mehr entdecken, also consider, also need,
    bought together, buy together, more like this, more from, recently sold, compare with,
    other sellers, others bought, others viewed, price history, sale history, sales history,
    tax history, property history, listing history, in der nähe, zusammen gekauft,
    weitere anzeigen, preisverlauf, preisentwicklung, à proximité, également acheté,
    historique des, similares, también compr, historial de precio, semelhantes, <simili>,
    nelle vicinanze, vergelijkbare, in de buurt, anderen bekeken, <podobn, liknande, lignende,
    <benzer>, также покупа, история цен, tương tự, serupa, 関連商品, 類似, 相似, 비슷한"""
)
REVIEW_HEADINGS = _labels(
    """customer reviews, user reviews, community reviews, top reviews, customer questions,
    questions and answers, questions & answers, kundenbewertungen, kundenrezensionen, avis clients,
    opiniones de clientes, recensioni clienti, отзывы покупателей"""
)
# What a link says that unfolds the rest of a value, or folds it again.
UNFOLD = _labels(
    """more, less, show more, show less, see more, see less, view more, read more, show all,
    see all, view all, mehr, weniger, mehr anzeigen, alle anzeigen, voir plus, voir moins, ver más,
    ver menos, ver mais, mostra altro, meer, toon meer, więcej, ещё, еще, показать все"""
)
HELP = _labels(
    """details, see details, learn more, more info, what's this, what is this, help, mehr erfahren,
    en savoir plus, más información, подробнее"""
)
SALARY = _anywhere(
    """salary, salaire, salario, salário, salaris, gehalt, vergütung, <lohn, <wage, <pay>,
    compensation, remuneration, rémunération, stipendio, retribuzione, wynagrodzenie, <mzda, <lön>,
    <maaş, зарплат, оклад, lương, <gaji, 給与, 薪, 급여"""
)
JOB_LABELS = _labels(
    """job type, employment type, job id, job category, job reference, anstellungsart,
    beschäftigungsart, dienstverband, тип занятости, 雇用形態"""
)
JOB_ADDRESS = re.compile(
    r"[/.](?:jobs?|careers?|vacanc(?:y|ies)|vacatures?|stellen(?:angebote?)?|karriere|emplois?"
    r"|offres?-d?-?emplois?|empleos?|vagas?|lavoro|praca|rabota|viec-lam|lowongan)[/.]"
)
PERIODS = {
    "hour": _anywhere("<hour, <hr>, /h>, p/h, stunde, <std>, heure, <hora, <uur, godz, <час, 時給"),
    "day": _anywhere("<day>, daily, <tag>, <jour>, <día>, <dag>, <день, 日給"),
    "week": _anywhere("<week, <wk>, <pw>, p/w, woche, semaine, semana, недел"),
    "month": _anywhere(
        """<month, <mo>, <pcm>, <pm>, p/m, p.m, monat, <mtl, <mois, <mensu, <mes>, <mês, <mese,
        maand, <mies, месяц, <мес>, tháng, bulan, 月, 월"""
    ),
    "year": _anywhere(
        """<year, <yr>, <annu, p.a>, <pa>, jahr, jährlich, par an>, /an>, <año, <anual, <ano>,
        <anno>, <jaar, <rok>, <год>, <năm, tahun, 年, 연봉"""
    ),
    "night": _anywhere("<night, nacht, <nuit, <noche, <notte, <noite, ночь"),
}
# What stands between the two ends of a range.
RANGE_LINK = r"[-–—~～〜]|\b(?:to|bis|à|a|tot|до|do|till?)\b"
UP_TO = _anywhere("up to>, <bis>, jusqu, <hasta>, <até>, fino a>, <tot>, <до>, <max")
FROM = _anywhere("<from>, <ab>, à partir, <desde>, a partir, <vanaf>, <от>, <min>, starting")
OBJECT_FOLDER = re.compile(
    r"(?<!/)/(?:produ[ck]t[oesi]*|produits?|prodott[oi]|items?|itm|dp|p|goods|tovar|listings?"
    r"|propert(?:y|ies)|immobilie|inmueble|imovel|annonces?|vehicles?|cars?|inventory|jobs?"
    r"|vacanc(?:y|ies)|vacatures?|stellenangebote?|emplois?|empleos?|vagas?)/(?!page/|index\.)[^/]"
)
# The period or measure that a price is for.
PER_UNIT = re.compile(
    r"\s*(?:(?:/\s*|(?:per|pro|par|por|al|a|в|за) )(?:\d+ ?)?[^\W\d]{1,12}[²³23]?\b\.?"
    r"|(?:pcm|pw|p/?m|p/w|p\.a|mtl|monthly|monatlich|each)\b)",
    re.I,
)
# The same, in the words before the amount.
RATE_LABEL = re.compile(
    r"(?:/ ?|\b(?:per|pro|par|por|al|au|za|за) )(?:\d+ ?)?[^\W\d]{1,12}$"
    r"|\b(?:monthly|weekly|monatlich|mensu[ae]l|mensil|maandelijks|miesięczn|ежемесячн)"
)
MEASURE = re.compile(
    r"(?<![^\W\d])(?:k?g|kilo\w*|gramm?s?|[mc]?l|ltr|lit(?:er|re|ro)s?|lbs?|oz|ounce|кг|г|л|мл)\b",
    re.I,
)

# A stock code's label is a word for "code" with a word for "thing" on either side, or one of a few.
_THING = "|".join(
    """product item article art stock catalog catalogue cat ad listing lot property
    job web artikel produkt bestell objekt anzeigen? produit annonce produto
    producto artículo anuncio articolo prodotto produs produktu produkta preces
    artikla izdelka vare tuote ürün stok ilan товара товару sảnphẩm sp produk 商品 产品
    產品 상품""".split()
)
_CODE = "|".join(
    """sku code id no nr num number nummer numero numéro número ref reference réf
    référence referencia referência código cód codice cod kod kód kods kodu šifra
    код номер mã kode 番号 コード 编号 編號 번호 코드""".split()
)
_SKU_LABEL = re.compile(
    rf"(?:{_THING})(?:{_CODE}){{1,2}}|(?:{_CODE})(?:d[eoui]l?|de?l)?(?:{_THING})|sku(?:{_CODE})?"
    r"|code|id|ref(?:no)?|r[eé]f|r[eé]f[eé]rence|refer[eê]ncia|riferimento|c[oó]d|código|codice|k[oó]d"
    r"|šifra|indeks|item|asin|cikkszám|κωδικός|артикул|код|รหัสสินค้า|品番|货号|貨號|מקט"
)


@lru_cache(maxsize=4096)
def is_sku_label(label: str) -> bool:
    return _SKU_LABEL.fullmatch(squash(label)) is not None


# A label that ends so names a code: "Licence No.", "Tax ID".
CODE_LABEL = re.compile(rf"\w (?:{_CODE}|#)\.?$|[a-z]{{3}}(?:nummer|-nr\.?)$", re.I)
MODEL_LABELS = _labels("model, model no, model number, mpn, part number, part no, modell, modelo")
MAKERS_CODE_LABELS = _labels(
    """mpn, model no, model number, manufacturer part number, manufacturer number,
    manufacturer code, mfr part, mfr part no, mfg part, herstellernummer, modellnummer,
    référence fabricant, référence constructeur, codice produttore, referencia del fabricante,
    fabrikantcode, kod producenta, код производителя"""
)
GTIN_LABELS = _labels(
    """gtin, gtin 13, ean, ean 13, ean code, upc, upc code, isbn, isbn 13, barcode,
    jan, code barre, código de barras, штрихкод"""
)
BRAND_LABELS = _labels(
    """brand, brands, brand name, make, manufacturer, marke, hersteller, marque,
    fabricant, marca, fabricante, produttore, merk, fabrikant, marka, producent,
    značka, výrobce, márka, märke, mærke, бренд, марка, производитель, виробник,
    thương hiệu, merek, ブランド, メーカー, 品牌, 브랜드, العلامة التجارية, מותג"""
)
STOCK_LABELS = _labels(
    """availability, stock, stock status, verfügbarkeit, disponibilité,
    disponibilidad, disponibilidade, disponibilità, beschikbaarheid, voorraad,
    dostępność, dostupnost, наличие, наявність, tình trạng, stock level, inventory,
    units in stock, quantity available, lagerbestand, bestand, lagerstatus, existencias, estoque,
    stan magazynowy, készlet, stoc, stok, stok durumu, ketersediaan, остаток,
    在庫, 库存, 庫存, 재고"""
)
# Labels that are common enough to be known as such, however plainly they are set.
FACT_LABELS = _labels(
    """author, authors, publisher, developer, director, genre, genres, platform, platforms, format,
    language, languages, release date, series, edition, colour, color, size, material, weight,
    dimensions, condition, location, address, phone, website, founded, industry, company size,
    salary, job type, employment type, contract type, experience, property type, year built,
    bedrooms, bathrooms, tenure, mileage, fuel type, transmission, cuisine, autor, verlag, sprache,
    farbe, größe, gewicht, zustand, standort, adresse, baujahr, branche, gehalt, auteur, éditeur,
    langue, couleur, taille, poids, salaire, editorial, idioma, género, tamaño, peso, ubicación,
    dirección, salario, autore, editore, colore, автор, жанр, цвет, размер, адрес"""
)
ROLES = _labels(
    """author, editor, translator, illustrator, narrator, reader, foreword, photographer, director,
    actor, artist, composer, producer, autor, herausgeber, übersetzer, auteur, traducteur,
    illustrateur, traductor, ilustrador, autore, traduttore"""
)
# The labels of a byline or an aside, which articles and manuals have too.
EDITORIAL_LABELS = _labels(
    """by, posted, posted by, posted on, posted in, published, published on, written
    by, updated, last updated, last modified, reading time, filed under, category,
    categories, tag, tags, tagged, comments, share, source, next, previous, note,
    tip, warning, example, see also, parameters, returns"""
)
