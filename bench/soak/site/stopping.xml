<page><stop/></page>
