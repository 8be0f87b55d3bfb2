"""The words of which columns' names are made, in the languages that exports come in.

Each list is in order of preference. Case and accents do not count, and a word also stands for its
plural in -s and for its part in a compound, such as `Bewertungsdatum` or `评论时间`.
"""

USUAL_NAMES = {
    "id": "id reviewid uniqueid documentid docid docno commentid",
    "text": """text reviewtext reviewbody reviewstext reviewcontent review content body
        verifiedreviews customerreview userreview fulltext reviews comment comments commenttext
        reviewcomment reviewcommentmessage reviewdescription feedbacktext sentence tweet message
        feedback 评论 评论内容 評論 内容""",
    "rating": """rating stars starrating overall star reviewrating reviewsrating overallrating
        userrating customerrating reviewscore reviewstars score ratings rate 评分 評分 星级""",
    "polarity": "polarity sentiment label sentimentlabel liked votedup recommended",
    "title": """reviewtitle reviewheadline reviewstitle reviewsummary summary title headline
        subject 标题""",
    "product": """product productid asin parentasin itemid businessid appid listingid
        clothingid productname producttitle item 商品""",
    "date": """date reviewdate unixreviewtime reviewsdate at createdat timestamp time reviewtime
        datetime created createddate publisheddate publishedat dateposted postedat 日期 时间""",
    "topic": "topic domain category productcategory producttype",
    "recommendation": "",
    "language": "",
}
"""Whole names, without punctuation, that give a role unless the values plainly deny it."""

REVIEW = """review comment feedback opinion testimonial rezension kommentar bewertung meinung avis
    commentaire resena comentario opiniao avaliacao recensione commento recensie beoordeling
    opmerking recension omdome anmeldelse arvostelu opinia recenzja komentarz recenze yorum ulasan
    komentar отзыв отзыва комментарий 评论 評論 评价 評價 点评
    レビュー 口コミ コメント 感想 리뷰 후기"""
_PERSON = """user customer reviewer guest author client consumer buyer visitor patient employee
    respondent rater reader kunde kunden nutzer cliente usuario utente klant 用户"""
_NAME = "name handle slug nom nombre nome naam namn nazwa adi название 名称 名稱 名 명"
_ID = "id uuid guid identifier"
_TITLE = """title headline heading subject summary titel uberschrift betreff titre titulo titolo
    rubrik otsikko tytul baslik judul заголовок 标题 標題 タイトル 제목"""
_DATE = """date datetime timestamp time created posted published submitted reviewed written recorded
    added day month datum zeitpunkt zeitstempel erstellt horodateur fecha data dato paivamaara tarih
    tarihi tanggal дата 日期 时间 時間 日付 日時 投稿日 날짜 작성일"""
STARS = "star sterne etoile estrella estrela stelle sterren stjarnor stjerner gwiazdki 星级 星 별점"
_RATING = f"""rating {STARS} score rate rated grade satisfaction satisfied csat bewertung note
    notation evaluation puntuacion calificacion valoracion nota avaliacao classificacao voto
    valutazione punteggio beoordeling waardering cijfer betyg vurdering arvosana ocena hodnoceni
    puan nilai оценка рейтинг 评分 評分 打分 評価 평점"""
_PRODUCT = """product item produkt artikel produit producto articulo produto prodotto tuote urun
    produk товар продукт 商品 产品 產品 製品 상품 제품 asin sku app application package hotel
    restaurant restaurante ristorante property listing accommodation unterkunft etablissement
    attraction course drug medication medicine game movie film book business company employer
    airline place venue shop webshop store firma unternehmen entreprise empresa azienda bedrijf
    酒店 餐厅 店铺 应用 ホテル 店舗 branch software"""

HEADS = {
    "id": _ID,
    "text": f"""text body content {REVIEW} verbatim remark advice suggestion reason texte texto
        testo tekst teksti inhalt contenu contenido conteudo tresc metin
        текст 内容 內容 本文 내용""",
    "rating": _RATING,
    "polarity": "polarity sentiment recommend recommended",
    "title": _TITLE,
    "product": _PRODUCT,
    "date": _DATE,
    "topic": "topic category kategorie categorie categoria 类别",
    "recommendation": """nps promoter recommend recommendation weiterempfehlung empfehlen
        recommander recomendar""",
    "language": """language lang sprache langue idioma lingua taal sprak sprog kieli jezyk dil
        bahasa язык 语言 語言 言語 언어""",
}
"""A name that has one of these words may have the role, if the values bear it out."""

FILLING = f"""{REVIEW} of the a an my your our and de du des del della da do dell la le l d der van
    value label node attributes fields data im original"""
"""Words that change nothing in any name."""

COMPANIONS = {
    "id": "response respondent submission recommendation unique",
    "text": f"{_PERSON} full free open general additional other overall message description",
    "rating": f"""{_PERSON} overall given general global globale gesamt total numeric number out in
        product item 总体 総合""",
    "polarity": f"{_PERSON} is do does would",
    "title": "text",
    "product": f"{_NAME} {_ID} title code url reviewed",
    "date": """at on am em utc gmt iso unix epoch local create creation submit submission post
        publish publication publicacion response when seconds ms 发布 发表 投稿""",
    "topic": f"{_NAME} product item",
    "recommendation": "net score rating likely likelihood to would",
    "language": "code iso name text content detected",
}
"""Words that leave a role's name plain, as in `Stars Given`. Any other makes it loose."""

BARS = """reply replies replied owner developer seller merchant antwort reponse respuesta resposta
    risposta ответ 回复 返信 count average avg mean aggregate durchschnitt durchschnittliche
    moyenne promedio 平均 weighted helpful vote predicted version link image photo address email"""
"""Words that rule out every role: the shop's reply, a product's average, a count of votes."""

ROLE_BARS = {
    "text": f"{_TITLE} {_NAME} {_ID} url response answer translated translation tag about bio",
    "rating": "sentiment confidence age",
    "product": f"{_PERSON} category type price size description response",
    "date": """birth release released launch scraped crawled export exported joined registered
        company""",
}

POSITIVE = """pro positive like liked love loved best good well benefit advantage strength highlight
    plus enjoy enjoyed favourite favorite praise vorteil vorteile positiv gut gefallen avantage
    positif forts ventaja positivo mejor vantagens vantaggi positivi pregi pluspunten voordelen
    positief zalety плюсы достоинства 优点 優點 良い点 장점"""
NEGATIVE = """con negative dislike disliked hate hated worst bad badly wrong poorly disadvantage
    drawback downside weakness minus complaint problem improve improved improvement better nachteil
    nachteile negativ schlecht contra kontra inconvenient negatif faibles desventaja negativo peor
    desvantagens svantaggi negativi contro difetti minpunten nadelen negatief wady минусы
    недостатки 缺点 缺點 悪い点 단점"""
REVERSERS = "least less not didn don didnt dont nicht moins menos"
SIDE_COMPANIONS = "what went point thing aspect most did you was puntos pontos lo"

FILLERS = r"""
    \W* | n\W?a | nil | null | (?:no|none|nothing|nope|not\ applicable|not\ really)
    (?:\ (?:really|much|yet|so\ far|at\ all|in\ particular|noted|noticed|found|whatsoever
        |(?:positive|negative|pro|con|comment|complaint|downside)s?
        |to\ (?:add|say|report|mention|note|dislike|complain\ about)
        |(?:that\ )?i\ (?:noticed|know\ of|can\ think\ of)))*
    | there\ are\ no\ comments.* | keine? | nichts | rien | aucun | ras | nada | ningun[oa]?
    | nenhum | niente | nessuno | niets | geen | brak | нет | 无 | 没有 | 無
    | 特になし | なし | 없음
"""
"""A pattern for what stands in for an empty part of a review."""
