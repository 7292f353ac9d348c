<?xml version="1.0" encoding="UTF-8"?>
<book id="moths" lang="en">
  <bookinfo>
    <title>Keeping Moths</title>
    <subtitle>From egg to imago</subtitle>
    <corpauthor>The Imago project</corpauthor>
    <copyright><year>2001</year><year>2002</year><year>2004</year><holder>The Imago project</holder></copyright>
    <legalnotice><para>A sample document for tests.</para></legalnotice>
    <revhistory><revision><revnumber>1.1</revnumber><date>2004-05-01</date><revremark>More tables.</revremark></revision></revhistory>
    <abstract><para>Cages, food &amp; patience.</para></abstract>
  </bookinfo>
  <dedication><para>To the night.</para></dedication>
  <preface><title>Preface</title>
    <epigraph><attribution>A proverb</attribution><para>Slowly does it.</para></epigraph>
    <para>Start with <xref linkend="stages"/>, then see <xref linkend="foods"/>, <xref linkend="cage"/>,
      <xref linkend="feed-step"/> and <xref linkend="tools" xrefstyle="select: label quotedtitle"/>.</para>
  </preface>
  <part><title>Rearing</title>
    <partintro><para>What happens, and when.</para></partintro>
    <chapter id="stages"><title>The <emphasis>four</emphasis> stages</title>
      <para>An egg<indexterm><primary>egg</primary></indexterm> becomes a <glossterm linkend="larva">larva</glossterm><footnote id="note">
        <para>Also called a <quote>caterpillar, or <quote>grub</quote></quote>.</para></footnote>, then a
        <firstterm>pupa</firstterm><indexterm><primary>pupa</primary><secondary>in winter</secondary></indexterm><footnoteref linkend="note"/>.
        It needs H<subscript>2</subscript>O, 1 m<superscript>2</superscript> and <emphasis role="bold">no</emphasis>
        <foreignphrase lang="fr">éclairage</foreignphrase> <citation>Guide</citation>.</para>
      <section id="eggs"><title>Eggs</title>
        <itemizedlist mark="square"><title>Check</title>
          <listitem><para>Colour</para>
            <orderedlist numeration="lowerroman"><listitem><para>Green</para></listitem><listitem><para>Grey</para></listitem></orderedlist>
          </listitem>
          <listitem><simpara>Shape<indexterm><primary>Egg</primary><see>ovum</see></indexterm></simpara></listitem>
        </itemizedlist>
        <orderedlist continuation="continues"><listitem><para>Black</para></listitem></orderedlist>
        <section><title>Hatching</title>
          <note><para>Keep them dry.</para></note>
          <warning><title>Mould</title><para>See <link linkend="eggs">above</link> or <ulink url="http://example.org/a?b=1&amp;c=2"/>.</para></warning>
          <variablelist>
            <varlistentry><term>Day 1</term><term>Day 2</term><listitem><para>Nothing.</para></listitem></varlistentry>
          </variablelist>
          <simplelist type="horiz" columns="2"><member>oak</member><member>lime</member><member>birch</member></simplelist>
          <segmentedlist><segtitle>Moth</segtitle><segtitle>Tree</segtitle><seglistitem><seg>Hawk</seg><seg>Lime</seg></seglistitem></segmentedlist>
        </section>
      </section>
      <section><title>Food</title>
        <table id="foods" frame="topbot"><title>Plants by month</title>
          <tgroup cols="3" align="left">
            <colspec colname="a" colwidth="1*"/><colspec colname="b" colwidth="2*" align="center"/><colspec colname="c" colwidth="1in"/>
            <spanspec spanname="rest" namest="b" nameend="c"/>
            <thead><row><entry>Plant</entry><entry spanname="rest">Months</entry></row></thead>
            <tfoot><row><entry namest="a" nameend="c">Fresh leaves only</entry></row></tfoot>
            <tbody>
              <row><entry morerows="1" valign="middle">Oak</entry><entry>May</entry><entry>June<footnote><para>If wet.</para></footnote></entry></row>
              <row><entry colname="c">July</entry></row>
              <row><entry>Lime</entry><entry/><entry><para>August</para></entry></row>
            </tbody>
          </tgroup>
        </table>
        <informaltable><tr><th>Leaves</th><td colspan="2">12</td></tr></informaltable>
        <procedure><title>Feeding</title>
          <step><para>Open the cage.</para></step>
          <step id="feed-step"><para>Feed.</para><substeps><step><para>Cut.</para></step><step><para>Wash.</para></step></substeps></step>
        </procedure>
        <figure id="cage"><title>A cage</title>
          <mediaobject><imageobject><imagedata fileref="cage.png" width="3in" scale="50" align="center"/></imageobject>
            <textobject><phrase>A net cage</phrase></textobject><caption><para>Seen from above.</para></caption></mediaobject>
        </figure>
        <sidebar><title>Aside</title><blockquote><para>Leaves wilt.</para></blockquote></sidebar>
      </section>
    </chapter>
    <chapter lang="de"><title>Fragen</title>
      <qandaset defaultlabel="number">
        <qandadiv><title>Licht</title>
          <qandaentry><question><para>Warum <quote>nachts</quote>?</para></question><answer><para>Siehe <xref linkend="stages"/>.</para></answer></qandaentry>
        </qandadiv>
      </qandaset>
    </chapter>
  </part>
  <reference><title>Commands</title>
    <refentry id="count"><refmeta><refentrytitle>count</refentrytitle><manvolnum>1</manvolnum></refmeta>
      <refnamediv><refname>count</refname><refpurpose>counts moths</refpurpose></refnamediv>
      <refsynopsisdiv>
        <cmdsynopsis><command>count</command><arg choice="opt">-v</arg><group choice="req"><arg>-a</arg><arg>-b</arg></group>
          <arg rep="repeat"><replaceable>file</replaceable></arg></cmdsynopsis>
        <funcsynopsis><funcprototype><funcdef>int <function>count</function></funcdef>
          <paramdef>char *<parameter>cage</parameter></paramdef><paramdef>int <parameter>day</parameter></paramdef></funcprototype></funcsynopsis>
        <classsynopsis language="java"><ooclass><modifier>public</modifier><classname>Cage</classname></ooclass>
          <methodsynopsis><type>int</type><methodname>count</methodname><void/></methodsynopsis></classsynopsis>
      </refsynopsisdiv>
      <refsect1><title>Use</title><para>Press <keycombo><keycap>Ctrl</keycap><keycap>C</keycap></keycombo> or choose
        <menuchoice><guimenu>File</guimenu><guimenuitem>Quit</guimenuitem></menuchoice>.</para></refsect1>
    </refentry>
  </reference>
  <appendix id="tools"><title>Tools</title>
    <example><title>A log</title>
      <programlisting>if (eggs &lt; 3) <co id="few"/>
	wait();  <lineannotation>a day</lineannotation></programlisting>
    </example>
    <calloutlist><callout arearefs="few"><para>Too few for <xref linkend="count"/>.</para></callout></calloutlist>
    <screen><prompt>$</prompt> <userinput>count <filename>cage.log</filename></userinput></screen>
    <literallayout>two
  lines</literallayout>
    <para><sgmltag class="starttag">moth</sgmltag> <trademark class="registered">Net</trademark> <email>moths@example.org</email></para>
  </appendix>
  <glossary><glossdiv><title>L</title>
    <glossentry id="larva"><glossterm>Larva</glossterm><glossdef><para>The stage that eats.</para><glossseealso otherterm="lure"/></glossdef></glossentry>
    <glossentry id="lure"><glossterm>Lure</glossterm><glosssee otherterm="larva"/></glossentry>
  </glossdiv></glossary>
  <bibliography>
    <biblioentry><abbrev>Guide</abbrev><title>A Sample Guide</title><corpauthor>The Imago project</corpauthor><pubdate>1999</pubdate></biblioentry>
  </bibliography>
  <index/>
</book>
