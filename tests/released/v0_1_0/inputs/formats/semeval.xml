<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<Reviews>
    <Review rid="1">
        <sentences>
            <sentence id="1:0">
                <text>We came for lunch.</text>
            </sentence>
            <sentence id="1:1">
                <text>The soup was superb &amp; the waiter rude.</text>
                <Opinions>
                    <Opinion target="soup" category="FOOD#QUALITY" polarity="positive" from="4" to="8"/>
                    <Opinion target="waiter" category="SERVICE#GENERAL" polarity="negative" from="26" to="32"/>
                </Opinions>
            </sentence>
            <sentence id="1:2">
                <text>Go soon!</text>
                <Opinions>
                    <Opinion target="NULL" category="RESTAURANT#GENERAL" polarity="positive" from="0" to="0"/>
                </Opinions>
            </sentence>
        </sentences>
    </Review>
</Reviews>
