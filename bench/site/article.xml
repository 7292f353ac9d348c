<article><title>An article</title><section><title>A section</title><para>A paragraph.</para></section></article>
