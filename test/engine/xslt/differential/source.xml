<library xmlns:n="urn:notes" xml:lang="en">
  <shelf id="s1" topic="novels">
    <book id="b1" year="1851" price="12.50" added="2020-02-29"><title>The Whale</title><author>Melville</author></book>
    <book id="b2" year="1862" price="1030.25" added="2019-12-31" xml:lang="fr">
      <title>Les Misérables</title><!-- five volumes --><author>Hugo</author>
      <n:note see="b1 b4">Long, <em>very</em> long &amp; <em>sad</em>.</n:note>
    </book>
    <book id="b3" year="1922" price="8" added="2021-07-04"><title>Ulysses</title><author>Joyce</author></book>
  </shelf>
  <?shelving by-topic?>
  <shelf id="s2" topic="science">
    <book id="b4" year="1859" price="8" added="2021-01-15"><title>On the Origin of Species</title><author>Darwin</author></book>
    <shelf id="s3" topic="logic">
      <book id="b5" year="1910" price="99.99" added="2018-10-01">
        <title>Principia Mathematica</title><author>Whitehead</author><author>Russell</author>
      </book>
      <book id="b6" year="1912" price="0.5" added="2021-07-05"><title>  The Problems of  Philosophy </title><author>Russell</author></book>
    </shelf>
  </shelf>
  <shelf id="s4" topic="empty"/>
</library>
