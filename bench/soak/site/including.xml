<page><include href="cocoon:/part/doc0"/><include href="doc1.xml"/></page>
